# shellcheck shell=bash
# Debian's packages for other targets. apt keeps its lists for them under build/, so this needs no
# root and leaves the system's architectures and sources alone.

foreign=$PWD/build/portable/foreign

foreign_apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$foreign/sources.list" -o Dir::Etc::SourceParts=- \
        -o "Dir::State::Lists=$foreign/lists" -o "Dir::Cache=$foreign/cache" \
        -o Dir::State::status=/dev/null -o Acquire::Languages=none -o Debug::NoLocking=1 \
        -o APT::Sandbox::User=root -o APT::Architecture=arm64 -o APT::Architectures::=arm64 "$@"
}

# Reads the lists of the archive that this system's own release came from.
prepare_foreign_apt() {
    [[ ! -f $foreign/ready ]] || return 0
    local release archive
    # shellcheck disable=SC1091
    release=$(source /etc/os-release && echo "$VERSION_CODENAME")
    # shellcheck disable=SC2016
    archive=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $release" |
        sort -u | sed -n 1p)
    [[ -n $archive ]] || fail "apt knows of no Debian archive; run apt-get update."
    mkdir -p "$foreign"/{lists,cache/archives}/partial
    printf "%s [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] %s $release main\n" \
        deb "$archive" deb-src "$archive" >"$foreign/sources.list"
    foreign_apt update --error-on=any
    touch "$foreign/ready"
}

# unpack_arm64 PACKAGE...: into $foreign/arm64.
unpack_arm64() {
    local package
    for package in "$@"; do
        [[ ! -f $foreign/$package.unpacked ]] || continue
        prepare_foreign_apt
        (cd "$foreign" && foreign_apt download "$package")
        dpkg-deb --extract "$foreign/$package"_*.deb "$foreign/arm64"
        touch "$foreign/$package.unpacked"
    done
}

# unpack_source PACKAGE: into $foreign/PACKAGE.
unpack_source() {
    [[ ! -f $foreign/$1/CMakeLists.txt ]] || return 0
    prepare_foreign_apt
    (cd "$foreign" && foreign_apt source --download-only "$1" >/dev/null)
    mkdir -p "$foreign/$1"
    tar -xf "$foreign/$1"_*.orig.tar.?z -C "$foreign/$1" --strip-components 1
}

# build_for_windows PACKAGE [CMAKE OPTION...]: installs it in $foreign/windows.
build_for_windows() {
    local folder=$foreign/$1-windows
    [[ ! -f $folder/install_manifest.txt ]] || return 0
    unpack_source "$1"
    cmake -S "$foreign/$1" -B "$folder" -G Ninja --toolchain "$PWD/ci/toolchains/windows.cmake" \
        --install-prefix "$foreign/windows" -DCMAKE_SHARED_LINKER_FLAGS=-static \
        --log-level=ERROR -Wno-dev -Wno-deprecated "${@:2}" >/dev/null
    build "$folder" --target install
}
