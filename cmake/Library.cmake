# The library: one set of objects, linked as ferry_shared and ferry_static.

add_library(ferry_warnings INTERFACE)
if(NOT MSVC)
    target_compile_options(ferry_warnings INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
        -Wno-missing-field-initializers $<$<BOOL:${FERRY_WERROR}>:-Werror>)
endif()

# The kernels join conditions with | and &, which keeps their loops free of branches.
if(CMAKE_C_COMPILER_ID MATCHES Clang)
    target_compile_options(ferry_warnings INTERFACE -Wno-unknown-warning-option
        -Wno-bitwise-conditional-parentheses -Wno-bitwise-instead-of-logical)
endif()

# For code that includes the library's own headers.
add_library(ferry_internal INTERFACE)
target_link_libraries(ferry_internal INTERFACE ferry_warnings)
target_include_directories(ferry_internal INTERFACE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/kernels
    ${PROJECT_SOURCE_DIR}/backends)
target_compile_definitions(ferry_internal INTERFACE
    _GNU_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
if(MSVC)
    target_compile_definitions(ferry_internal INTERFACE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(ferry_internal INTERFACE
        /utf-8 /fp:precise $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>
        $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
    # Fused and unfused results must agree bit for bit, so nothing may be contracted.
    target_compile_options(ferry_internal INTERFACE -ffp-contract=off)
endif()

# What a program that links the static library must link too, for CMake and for pkg-config.
if(WIN32)
    set(ferry_libraries advapi32)
    set(ferry_link_flags -ladvapi32)
else()
    find_package(Threads REQUIRED)
    set(ferry_libraries Threads::Threads ${CMAKE_DL_LIBS} m)
    set(ferry_link_flags -pthread -lm)
    if(CMAKE_DL_LIBS)
        list(APPEND ferry_link_flags -l${CMAKE_DL_LIBS})
    endif()
endif()

set(ferry_object_libraries "")
macro(ferry_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_link_libraries(${name} PRIVATE ferry_internal)
    list(APPEND ferry_object_libraries ${name})
endmacro()

# A backend's subfolders have flags of their own, and are added below.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB backend_sources CONFIGURE_DEPENDS backends/*/*.c)
list(APPEND sources ${backend_sources})
list(FILTER sources EXCLUDE REGEX "/src/cli/(bench/(rows/)?)?[^/]*$")
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/src/platform/(posix/[^/]*|windows/dll\\.c)$")
else()
    list(FILTER sources EXCLUDE REGEX "/src/platform/windows/[^/]*$")
endif()
if(FERRY_CUDA)
    target_compile_definitions(ferry_internal INTERFACE FERRY_CUDA)
else()
    list(FILTER sources EXCLUDE REGEX "/backends/cuda/[^/]*$")
endif()
ferry_add_objects(ferry_core ${sources})

# Much of the library runs once for a whole operation, file or device, and gains nothing from being
# unrolled and inlined.
function(ferry_optimise flag pattern)
    list(FILTER sources INCLUDE REGEX "${pattern}")
    if(NOT MSVC)
        set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:${flag}>)
    endif()
endfunction()
ferry_optimise(-O2 "/(src/(ops/[a-z]+|kernel|runtime)|backends/(cuda|opencl))/[^/]*$")
ferry_optimise(-Os "/src/(interop|io|ops/signal|parallel|registry|user)/[^/]*$")
ferry_optimise(-O3 "/src/io/elements\\.c$")

# What a small call passes through. The Python extension optimises these as a whole.
set(ferry_call_sources ${sources})
list(FILTER ferry_call_sources INCLUDE REGEX "/(src/(base|platform(/posix)?|trace|device|codegen|\
fusion|tensor|ops/(basic|matmul))/[^/]*|src/kernel/(cache|kernel)\\.c|\
backends/host/(host|kept|kernel_files|launch|loops|program|short_row|step)\\.c)$")
list(FILTER ferry_call_sources EXCLUDE REGEX "/src/tensor/(convert|transfer)\\.c$")

include(${CMAKE_CURRENT_LIST_DIR}/Kernels.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/VkFFT.cmake)

add_library(ferry_shared SHARED)
add_library(ferry_static STATIC)
foreach(library ferry_shared ferry_static)
    foreach(objects ${ferry_object_libraries})
        target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
    target_include_directories(${library} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${library} PRIVATE ${ferry_libraries})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ferry)
    # A parent project builds only the one that it links.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT FERRY_INSTALL)
        set_target_properties(${library} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endforeach()
set_target_properties(ferry_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    EXPORT_NAME shared)
set_target_properties(ferry_static PROPERTIES EXPORT_NAME static)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Worker threads and drivers outlive a dlclose, so the library stays loaded.
    target_link_options(ferry_shared PRIVATE LINKER:-z,nodelete)
elseif(WIN32)
    include(${CMAKE_CURRENT_LIST_DIR}/Windows.cmake)
endif()

add_library(ferry INTERFACE)
if(BUILD_SHARED_LIBS)
    target_link_libraries(ferry INTERFACE ferry_shared)
else()
    target_link_libraries(ferry INTERFACE ferry_static)
endif()
add_library(ferry::ferry ALIAS ferry)
add_library(ferry::shared ALIAS ferry_shared)
add_library(ferry::static ALIAS ferry_static)
