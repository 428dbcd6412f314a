# The extension module. The build folder's python/ holds an importable copy of the package.

if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.SABIModule)
    set(python_library Python::SABIModule)
else()
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
    set(python_library Python::Module)
endif()

file(GLOB_RECURSE extension_sources CONFIGURE_DEPENDS extension/*.c)
add_library(ferry_python MODULE ${extension_sources})
target_include_directories(ferry_python PRIVATE extension)
target_link_libraries(ferry_python PRIVATE ferry_static ferry_warnings ${python_library})
target_compile_definitions(ferry_python PRIVATE Py_LIMITED_API=0x030A0000)
set_target_properties(ferry_python PROPERTIES
    OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}/ferry>)
if(WIN32)
    set_target_properties(ferry_python PROPERTIES SUFFIX .pyd)
endif()
if(NOT MSVC)
    # CPython's slots hold functions as void pointers, and its callbacks have fixed parameters.
    set_source_files_properties(${extension_sources} PROPERTIES
        COMPILE_OPTIONS "-Wno-pedantic;-Wno-unused-parameter")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    # Another copy of Ferry in the process must not take over this one's calls.
    target_link_options(ferry_python PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/extension/exports.map)
endif()

# A small call passes through a hundred short functions in dozens of files. The module has its own
# objects of those, optimised with it at link time, and takes only the others from the archive.
# The archive itself stays plain, so that any compiler can link it.
if(FERRY_PYTHON_LTO AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_BUILD_TYPE STREQUAL "Release"
   AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
    include(CheckIPOSupported)
    check_ipo_supported(RESULT can_optimise_at_link LANGUAGES C)
endif()
if(can_optimise_at_link)
    add_library(ferry_python_calls OBJECT ${ferry_call_sources})
    ferry_name_families(${ferry_call_sources})
    target_link_libraries(ferry_python_calls PRIVATE ferry_internal)
    foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES)
        set_property(TARGET ferry_python_calls PROPERTY ${property}
            $<TARGET_PROPERTY:ferry_core,${property}>)
    endforeach()
    add_dependencies(ferry_python_calls ferry_core)
    target_sources(ferry_python PRIVATE $<TARGET_OBJECTS:ferry_python_calls>)
    set_target_properties(ferry_python_calls PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden EXPORT_COMPILE_COMMANDS OFF)
    # CMake's own property adds a flag that tools built on Clang refuse.
    target_compile_options(ferry_python_calls PRIVATE -flto=auto -fno-plt)
    target_compile_options(ferry_python PRIVATE -flto=auto -fno-plt)
    target_link_options(ferry_python PRIVATE -flto=auto -ffp-contract=off)
endif()

if(SKBUILD)
    install(TARGETS ferry_python LIBRARY DESTINATION ferry)
else()
    file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
        ferry/*.py ferry/*.pyi)
    foreach(file ${package_files} ferry/py.typed)
        configure_file(${file} ${file} COPYONLY)
    endforeach()
endif()
