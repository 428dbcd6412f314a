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
    target_link_options(ferry_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
    install(TARGETS ferry_python LIBRARY DESTINATION ferry)
else()
    file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ferry/*.py*)
    foreach(file ${package_files} ferry/py.typed)
        configure_file(${file} ${file} COPYONLY)
    endforeach()
endif()
