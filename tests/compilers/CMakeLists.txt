# What ci/compilers runs to collect kernels. docs/contributing/gpu-checks.md describes the check.

if(NOT TARGET test_icd OR NOT TARGET cuda_stand_in OR NOT OPENCL_LOADER)
    return()
endif()

add_executable(hot_calls hot_calls.c recorder/journal.c)
target_link_libraries(hot_calls PRIVATE test_support)

# add_recorder(<name> <the library that answers every other call>)
function(add_recorder name library)
    add_library(${name}_recorder MODULE recorder/${name}.c recorder/journal.c)
    target_link_options(${name}_recorder PRIVATE LINKER:--no-as-needed)
    target_link_libraries(${name}_recorder PRIVATE ferry_internal ${library})
    add_dependencies(hot_calls ${name}_recorder)
endfunction()

add_recorder(opencl ${OPENCL_LOADER})
target_include_directories(opencl_recorder SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
add_dependencies(opencl_recorder test_icd)
add_recorder(cuda cuda_stand_in)

# Each per-device suite, linked again with the twin. Only ci/compilers builds them.
add_library(twin OBJECT recorder/twin.c recorder/journal.c)
target_link_libraries(twin PUBLIC test_support)
target_link_options(twin INTERFACE LINKER:--wrap=fyi_cuda_list,--wrap=fyi_kernel_acquire)
add_custom_target(twins)
add_dependencies(twins test_icd cuda_stand_in)
if(TARGET ferry_cli)
    add_dependencies(twins ferry_cli)
endif()
file(GENERATE OUTPUT suites.txt CONTENT "$<JOIN:${ferry_device_suites}, >")
foreach(suite ${ferry_device_suites})
    add_executable(twin_${suite} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:each_${suite}>)
    set_target_properties(twin_${suite} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(twin_${suite} PRIVATE twin)
    add_dependencies(twins twin_${suite})
endforeach()
