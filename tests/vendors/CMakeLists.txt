# Other vendors' GPUs, as nearly as a CPU allows. docs/contributing/drivers.md lists the checks.

option(FERRY_TEST_EVERY_VENDOR "Run every suite on every stand-in and second driver (slow)" OFF)

find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h)
find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
find_library(OCLGRIND_RUNTIME oclgrind-rt PATH_SUFFIXES oclgrind)
find_file(RUSTICL_ICD rusticl.icd PATHS /etc/OpenCL/vendors)

function(add_program name)
    add_executable(vendors_${name} ${name}.c)
    target_link_libraries(vendors_${name} PRIVATE test_support)
endfunction()

# add_suites(<name> SUITES <suite>... EXCEPT <suite>... ENVIRONMENT <NAME=value>...)
# Runs the suites named; with FERRY_TEST_EVERY_VENDOR, all of each_device/ but the exceptions. The
# built-in matrix product runs, since CLBlast's kernels are not Ferry's to check. Jobs are compiled,
# except by the tests that ask for the interpreter.
function(add_suites name)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "FAULT" "SUITES;EXCEPT;ENVIRONMENT")
    foreach(suite ${run_SUITES} ${run_EXCEPT})
        if(NOT suite IN_LIST ferry_device_suites)
            message(FATAL_ERROR "${name}: tests/each_device has no suite ${suite}")
        endif()
    endforeach()
    foreach(suite ${ferry_device_suites})
        if(suite IN_LIST run_EXCEPT OR NOT (FERRY_TEST_EVERY_VENDOR OR suite IN_LIST run_SUITES))
            continue()
        endif()
        ferry_add_test(${name}.${suite} vendors COMMAND each_${suite}
            ENVIRONMENT FERRY_CLBLAST_LIBRARY=none FERRY_COMPILE=always ${no_cuda} ${run_ENVIRONMENT})
        if(run_FAULT)
            set_tests_properties(${name}.${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "${run_FAULT}")
        endif()
    endforeach()
endfunction()

set(no_cuda FERRY_CUDA_LIBRARY=none)
set(case_table elementwise casts reductions matmul)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND OPENCL_INCLUDE_DIR)
    add_library(test_icd MODULE icd/objects.c icd/platform.c icd/profiles.c)
    set_target_properties(test_icd PROPERTIES C_VISIBILITY_PRESET hidden)
    target_include_directories(test_icd SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
    target_link_libraries(test_icd PRIVATE ferry_warnings Threads::Threads ${CMAKE_DL_LIBS})
    file(GENERATE OUTPUT drivers/test.icd CONTENT "$<TARGET_FILE:test_icd>\n")
    # The loader must keep the driver's order of platforms.
    set(icd OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/drivers OCL_ICD_PLATFORM_SORT=none
            ${no_cuda})

    add_program(selection)
    add_program(quirks)
    if(TARGET ferry_cli)
        target_compile_definitions(vendors_selection PRIVATE
            FERRY_COMMAND="$<TARGET_FILE:ferry_cli>")
    endif()
    ferry_add_test(vendors.selection vendors COMMAND vendors_selection ENVIRONMENT ${icd})
    ferry_add_test(vendors.quirks vendors COMMAND vendors_quirks
        ENVIRONMENT ${icd} FERRY_TEST_ICD=apple,nvidia,amd,intel)

    add_program(overlap)
    target_link_libraries(vendors_overlap PRIVATE ${CMAKE_DL_LIBS})
    ferry_add_test(vendors.overlap vendors COMMAND vendors_overlap
        ENVIRONMENT ${icd} FERRY_TEST_ICD=apple,nvidia,amd,intel FERRY_COMPILE=always)

    add_program(large_jobs)
    ferry_add_test(vendors.large_jobs vendors COMMAND vendors_large_jobs
        ENVIRONMENT ${icd} FERRY_TEST_ICD=instinct FERRY_TEST_ICD_DRY_RUN=1 FERRY_TEST_DEVICE=rocm
                    FERRY_CLBLAST_LIBRARY=none)

    add_library(pixel_wrapper MODULE pixel_wrapper.c)
    target_link_libraries(pixel_wrapper PRIVATE ferry_warnings ${CMAKE_DL_LIBS})
    ferry_add_test(vendors.pixel vendors COMMAND vendors_quirks
        ENVIRONMENT ${icd} FERRY_TEST_ICD=apple,nvidia,amd,intel
                    FERRY_TEST_FILTER=every_vendor_computes
                    FERRY_OPENCL_LIBRARY=$<TARGET_FILE:pixel_wrapper>)

    set(apple ${icd} FERRY_TEST_ICD=apple FERRY_TEST_DEVICE=mps)
    add_suites(apple SUITES ${case_table} fft interpreter user_kernels kernel_cache tracing
        host_memory user_cuda_text user_cuda_modules
        ENVIRONMENT ${apple})
    foreach(limit 64 1)
        add_suites(groups-of-${limit} SUITES reductions
            ENVIRONMENT ${apple} FERRY_TEST_ICD_GROUP_LIMIT=${limit} FERRY_TEST_SMALL=1)
    endforeach()
    ferry_add_test(groups-of-1.linalg.small_cases vendors COMMAND each_linalg
        ENVIRONMENT ${apple} FERRY_TEST_ICD_GROUP_LIMIT=1 FERRY_TEST_FILTER=small_cases_*)
    set(adreno ${icd} FERRY_TEST_ICD=windows FERRY_TEST_DEVICE=gpu FERRY_TEST_SMALL=1)
    add_suites(adreno SUITES softmax ENVIRONMENT ${adreno})
    add_suites(nvidia SUITES transfers host_memory
        ENVIRONMENT ${icd} FERRY_TEST_ICD=nvidia,amd FERRY_TEST_DEVICE=cuda:0
                    FERRY_TEST_SECOND_DEVICE=rocm)
else()
    ferry_add_skipped_test(vendors.selection vendors
        "the test driver, which needs Linux and the OpenCL headers")
endif()

if(OPENCL_INCLUDE_DIR AND CLBLAST_INCLUDE_DIR AND OPENCL_LOADER AND NOT APPLE)
    add_program(declarations)
    add_program(clblast_check)
    add_library(faulty_clblast MODULE faulty_clblast.c)
    target_link_libraries(faulty_clblast PRIVATE ${OPENCL_LOADER})
    foreach(target vendors_declarations faulty_clblast)
        target_include_directories(${target} SYSTEM PRIVATE
            ${OPENCL_INCLUDE_DIR} ${CLBLAST_INCLUDE_DIR})
    endforeach()
    ferry_add_test(vendors.declarations vendors COMMAND vendors_declarations)
    ferry_add_test(vendors.clblast_check vendors COMMAND vendors_clblast_check
        ENVIRONMENT FERRY_TEST_DEVICE=pocl:0 FERRY_KERNEL_SHAPE=gpu
                    FERRY_CLBLAST_LIBRARY=$<TARGET_FILE:faulty_clblast>)
else()
    ferry_add_skipped_test(vendors.declarations vendors
        "checks that need the OpenCL and CLBlast headers")
endif()

set(FERRY_TEST_CURRENT_DRIVERS "" CACHE PATH
    "The folder with conda-forge's OpenCL drivers, in the environments pocl and intel")

# add_current_driver(<name> <environment's folder> <second device>)
# The label `current` has the quick checks, and `drivers` the rest. The quick ones leave out
# CLBlast, whose kernels take longest to compile.
function(add_current_driver name folder second_device)
    set(driver OCL_ICD_VENDORS=${FERRY_TEST_CURRENT_DRIVERS}/${folder}/etc/OpenCL/vendors ${no_cuda})
    foreach(shape default gpu)
        string(REPLACE "-default-shape" "" prefix ${name}-${shape}-shape)
        set(settings ${driver} FERRY_KERNEL_SHAPE=${shape} FERRY_TEST_DEVICE=opencl:0
                     FERRY_TEST_SECOND_DEVICE=${second_device})
        ferry_add_device_suites(${prefix} drivers ${settings})
        ferry_add_compiled_suites(${prefix} drivers ${settings})
        ferry_add_test(${prefix}.selftest drivers COMMAND ferry_cli selftest opencl:0
            ENVIRONMENT ${settings})
        ferry_add_test(${prefix}.tune drivers COMMAND ferry_cli tune --small opencl:0
            ENVIRONMENT ${settings})
        set_property(TEST ${prefix}.linalg ${prefix}.selftest
            APPEND PROPERTY ENVIRONMENT FERRY_CLBLAST_LIBRARY=none)
    endforeach()
    ferry_add_test(${name}.demo drivers COMMAND demo opencl:0 ENVIRONMENT ${driver})
    set_tests_properties(${name}.demo PROPERTIES RESOURCE_LOCK demo_pictures)
endfunction()

if(FERRY_TEST_CURRENT_DRIVERS)
    add_current_driver(pocl-7 pocl opencl:1)
    add_current_driver(intel intel cpu)
    set_property(TEST pocl-7.linalg pocl-7-gpu-shape.selftest intel.selftest intel-gpu-shape.linalg
        PROPERTY LABELS current)
endif()

if(RUSTICL_ICD)
    # It promises no denormals, and its compiler turns NaN * 0 into 0, which complex sqrt needs.
    add_suites(rusticl SUITES ${case_table} fft linalg scans searches sets sorts user_kernels
        selection skipping counting labels user_cuda_text kernel_cache tracing determinism
        ENVIRONMENT OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe
                    FERRY_TEST_DEVICE=id:rusticl/llvmpipe FERRY_TEST_NO_DENORMALS=1
                    FERRY_TEST_EXCLUDE=sqrt.c64)
else()
    ferry_add_skipped_test(vendors.rusticl vendors
        "Mesa's rusticl, which is not installed")
endif()

if(OCLGRIND_RUNTIME AND OPENCL_INCLUDE_DIR AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(one_at_a_time MODULE one_at_a_time.c)
    target_include_directories(one_at_a_time SYSTEM PRIVATE ${OPENCL_INCLUDE_DIR})
    target_link_options(one_at_a_time PRIVATE LINKER:--no-as-needed)
    target_link_libraries(one_at_a_time PRIVATE
        ferry_internal ${OCLGRIND_RUNTIME} Threads::Threads ${CMAKE_DL_LIBS})
    # The runtime calls itself libOpenCL.so, which must not lead to the system's loader.
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/oclgrind)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${OCLGRIND_RUNTIME} ${folder}/libOpenCL.so SYMBOLIC)
    set_target_properties(one_at_a_time PROPERTIES BUILD_RPATH ${folder})
    # Oclgrind's wrapper does not reach a library that is loaded at run time, so Ferry loads its
    # runtime. It reports faults and carries on, so its output decides.
    set(oclgrind FERRY_OPENCL_LIBRARY=$<TARGET_FILE:one_at_a_time> FERRY_KERNEL_SHAPE=gpu
                 FERRY_TEST_DEVICE=id:oclgrind/oclgrind-simulator OCLGRIND_DATA_RACES=1
                 OCLGRIND_MAX_ERRORS=5 FERRY_TEST_SMALL=1 ${no_cuda})
    set(race "data race")
    set(bounds "Invalid (read|write)")
    set(fault "${race}|${bounds}|\tKernel: |OCLGRIND FATAL")
    add_program(planted_fault)
    foreach(planted race bounds none)
        ferry_add_test(oclgrind.planted-${planted} vendors
            COMMAND vendors_planted_fault ${planted} ENVIRONMENT ${oclgrind})
    endforeach()
    set_tests_properties(oclgrind.planted-race PROPERTIES PASS_REGULAR_EXPRESSION "${race}")
    set_tests_properties(oclgrind.planted-bounds PROPERTIES PASS_REGULAR_EXPRESSION "${bounds}")
    set_tests_properties(oclgrind.planted-none PROPERTIES FAIL_REGULAR_EXPRESSION "${fault}")
    # It lacks LLVM's intrinsic for abs, which three more functions of signed integers need, and
    # rounds twice from i64 to f32.
    add_suites(oclgrind SUITES ${case_table} user_kernels kernel_cache tracing
        selection distributions combining user_cuda_text user_cuda_modules
        EXCEPT casts FAULT "${fault}"
        ENVIRONMENT ${oclgrind} "FERRY_TEST_EXCLUDE=abs.i* gcd.i* lcm.i* bitwise_count.i*")
    # One case each of suites that take it too long as a whole.
    foreach(case fft.every_short_length sparse.strides_padding_and_dilation_agree
                 conv.many_filters conv.tiles_and_views_change_no_bit filters.matches_plain_sums
                 iterative.a_dense_inverse_as_preconditioner_takes_one_step
                 resample.keeps_positions_exact_far_along_a_row
                 labels.small_cases_of_any_structure_are_numbered_in_order)
        string(REPLACE "." ";" parts ${case})
        list(POP_FRONT parts suite filter)
        ferry_add_test(oclgrind.${case} vendors COMMAND each_${suite}
            ENVIRONMENT ${oclgrind} FERRY_COMPILE=always FERRY_TEST_FILTER=${filter})
        set_tests_properties(oclgrind.${case} PROPERTIES FAIL_REGULAR_EXPRESSION "${fault}")
    endforeach()
    ferry_add_test(oclgrind.linalg.small_cases vendors COMMAND each_linalg ENVIRONMENT ${oclgrind}
        FERRY_COMPILE=always FERRY_TEST_TIGHT_BOUNDS=1 FERRY_TEST_FILTER=small_cases_*)
    set_tests_properties(oclgrind.linalg.small_cases PROPERTIES FAIL_REGULAR_EXPRESSION "${fault}")
else()
    ferry_add_skipped_test(vendors.oclgrind vendors
        "Oclgrind, which needs Linux, its runtime and the OpenCL headers")
endif()
