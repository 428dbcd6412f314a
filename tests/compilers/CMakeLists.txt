# What ci/compilers runs to collect kernels. docs/contributing/gpu-checks.md describes the check.

find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT OPENCL_INCLUDE_DIR OR NOT OPENCL_LOADER)
    return()
endif()

add_executable(hot_calls hot_calls.c recorder/journal.c)
target_link_libraries(hot_calls PRIVATE test_support)

# add_recorder(<name> <the library that answers every other call>)
function(add_recorder name library)
    add_library(${name}_recorder MODULE recorder/${name}.c recorder/journal.c)
    target_link_options(${name}_recorder PRIVATE LINKER:--no-as-needed)
    target_link_libraries(${name}_recorder PRIVATE ferry_internal ${library})
    target_compile_options(${name}_recorder PRIVATE -Wno-unused-parameter)
    add_dependencies(hot_calls ${name}_recorder)
endfunction()

# tests/vendors and tests/cuda are read later.
add_recorder(opencl ${OPENCL_LOADER})
target_include_directories(opencl_recorder SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
add_dependencies(opencl_recorder test_icd)
add_recorder(cuda cuda_stand_in)
