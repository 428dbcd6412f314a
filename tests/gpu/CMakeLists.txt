# What ci/gpu builds, and the list of suites that it runs.
list(TRANSFORM ferry_device_suites PREPEND each_ OUTPUT_VARIABLE programs)
add_custom_target(gpu_checks)
add_dependencies(gpu_checks bench_worker ${programs})
if(FERRY_CLI)
    add_dependencies(gpu_checks ferry_cli)
endif()
list(TRANSFORM ferry_compiled_suites APPEND -compiled OUTPUT_VARIABLE compiled)
file(CONFIGURE OUTPUT suites.txt CONTENT "${ferry_device_suites};${compiled};reductions-compiled")
