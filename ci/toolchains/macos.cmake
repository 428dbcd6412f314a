# Arm64 macOS with zig cc, which brings the system's headers and needs no SDK. zig is on the PATH.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)
# zig adds a sanitizer and debugging information unless it is told not to.
set(CMAKE_C_FLAGS_INIT "-fno-sanitize=undefined -g0")

find_program(llvm_ar llvm-ar REQUIRED)
file(REAL_PATH ${llvm_ar} llvm_folder)
get_filename_component(llvm_folder ${llvm_folder} DIRECTORY)
set(CMAKE_AR ${llvm_folder}/llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${llvm_folder}/llvm-ranlib CACHE FILEPATH "")
set(CMAKE_INSTALL_NAME_TOOL ${llvm_folder}/llvm-install-name-tool CACHE FILEPATH "")

list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/no-sdk)
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
