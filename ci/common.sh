# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it moves to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

jobs=${FERRY_JOBS:-${NUMBER_OF_PROCESSORS:-$(getconf _NPROCESSORS_ONLN)}}

fail() {
    echo "$*" >&2
    exit 1
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local said
    said=$("$@" 2>&1) || fail "$said"
}

# listed_packages COLUMN GROUP...
listed_packages() {
    awk -v column="$1" -v groups=" ${*:2} " \
        '!/^#/ && NF && index(groups, " " $2 " ") && $column != "-" && !seen[$column]++ {
            print $column
        }' ci/packages
}

install_with_apt() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    for package in $(listed_packages 1 "$@"); do
        [[ $(dpkg-query -W -f='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing with apt: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || fail "That needs root, and there is no sudo."
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

install_with_homebrew() {
    local formula missing=()
    for formula in $(listed_packages 3 "$@"); do
        brew list --versions "$formula" >/dev/null || missing+=("$formula")
    done
    if ((${#missing[@]} > 0)); then
        echo "Installing with Homebrew: ${missing[*]}"
        brew install "${missing[@]}"
    fi
    PATH=$PATH:$(brew --prefix)/opt/llvm/bin
}

install_with_pacman() {
    listed_packages 4 "$@" | sed "s/^/$MINGW_PACKAGE_PREFIX-/" |
        xargs -r pacman --sync --needed --noconfirm
}

# Installs what is missing from these groups of ci/packages, unless FERRY_NO_INSTALL is 1.
install_packages() {
    if [[ ${FERRY_NO_INSTALL:-} == 1 ]]; then
        return
    elif command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
        install_with_apt "$@"
    elif command -v brew >/dev/null; then
        install_with_homebrew "$@"
    elif [[ -n ${MINGW_PACKAGE_PREFIX:-} ]] && command -v pacman >/dev/null; then
        install_with_pacman "$@"
    else
        echo "There is no apt, Homebrew or MSYS2 here. Install what matches these Debian packages:"
        listed_packages 1 "$@" | sed 's/^/    /'
    fi
}

# Installs Python packages, unless they are there, in build/venv, and puts it first on the PATH.
use_python_packages() {
    local package python=python3 missing=()
    [[ ! -x /usr/bin/python3 || $OSTYPE == darwin* ]] || python=/usr/bin/python3
    [[ -x build/venv/bin/pip ]] || "$python" -m venv build/venv
    touch build/venv/installed
    for package in "$@"; do
        grep -qxF -- "$package" build/venv/installed || missing+=("$package")
    done
    if ((${#missing[@]} > 0)); then
        echo "Installing with pip, in build/venv: ${missing[*]}"
        build/venv/bin/pip install --quiet --disable-pip-version-check "${missing[@]}"
        printf '%s\n' "${missing[@]}" >>build/venv/installed
    fi
    PATH=$PWD/build/venv/bin:$PATH
}

need_micromamba() {
    command -v micromamba >/dev/null ||
        fail "This needs micromamba on the PATH, to install packages from conda-forge in build/."
}

# install_from_conda_forge NAME PACKAGE...: makes build/conda/NAME, unless it has just those.
install_from_conda_forge() {
    local prefix=$PWD/build/conda/$1
    [[ $(cat "$prefix/installed" 2>/dev/null) != "${*:2}" ]] || return 0
    need_micromamba
    echo "Installing with micromamba, in build/conda/$1: ${*:2}"
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "${@:2}" >/dev/null || return
    echo "${*:2}" >"$prefix/installed"
}

# Sets FERRY_TORCH_PYTHON, unless it is set. pip's PyTorch brings gigabytes of CUDA libraries on
# Linux, and conda-forge has a build without.
use_torch() {
    [[ -z ${FERRY_TORCH_PYTHON:-} ]] || return 0
    install_from_conda_forge torch python=3.12 pytorch-cpu numpy pytest || return
    export FERRY_TORCH_PYTHON=$PWD/build/conda/torch/bin/python
}

# use_models PYTHON: sets FERRY_MODELS, unless it is set, to the models of examples/networks.
use_models() {
    [[ -z ${FERRY_MODELS:-} ]] || return 0
    export FERRY_MODELS=$PWD/build/models
    ! cmp -s examples/networks/fetch.py "$FERRY_MODELS/fetched" || return 0
    echo "Fetching the models, in build/models"
    "$1" examples/networks/fetch.py "$FERRY_MODELS" >/dev/null || return
    cp examples/networks/fetch.py "$FERRY_MODELS/fetched"
}

# configure FOLDER [CMAKE OPTION...]
configure() {
    local options=(-S . -B "$@" --log-level=WARNING)
    if [[ ! -f $1/CMakeCache.txt ]] && command -v ninja >/dev/null; then
        options+=(-G Ninja)
    fi
    cmake "${options[@]}" >/dev/null
}

# build FOLDER [--target NAME...]: quiet unless it fails.
build() {
    echo "Building in $1/"
    cmake --build "$@" --parallel "$jobs" >"$1/build.log" 2>&1 || {
        cat "$1/build.log"
        fail "The build failed."
    }
}

# run_tests FOLDER [CTEST OPTION...]: runs them, then lists what they skipped.
run_tests() {
    local status=0
    if [[ $OSTYPE == darwin* ]] && command -v brew >/dev/null; then
        # Apple's framework knows nothing of PoCL.
        : "${FERRY_OPENCL_LIBRARY:=$(brew --prefix)/opt/opencl-icd-loader/lib/libOpenCL.dylib}"
        export FERRY_OPENCL_LIBRARY
    fi
    ctest --test-dir "$@" --parallel "$jobs" --output-on-failure --no-tests=error --timeout 3600 ||
        status=$?
    grep -a '^Skipped: ' "$1/Testing/Temporary/LastTest.log" | sort | uniq -c || true
    return "$status"
}
