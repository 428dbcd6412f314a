# docs/contributing/testing.md describes the layout, the labels and the variables.

find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
if(WIN32)
    list(FILTER support_sources EXCLUDE REGEX "/posix\\.c$")
else()
    list(FILTER support_sources EXCLUDE REGEX "/windows\\.c$")
endif()
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support PUBLIC ferry_static ferry_internal ${CMOCKA_LIBRARY}
    "$<$<BOOL:${MINGW}>:pthread;quadmath>")
target_compile_definitions(test_support PUBLIC
    FERRY_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FERRY_BUILD_DIR="${PROJECT_BINARY_DIR}")

# Two PoCL devices allow moves between drivers' devices, and hiding the other platforms keeps the
# results the same on every machine.
set(ferry_test_environment
    "POCL_DEVICES=pthread pthread" "FERRY_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
# A run from cold never earns back the saving of its kernels. The cache's own suite turns it on.
list(APPEND ferry_test_environment FERRY_CACHE=0)
if(EXISTS /etc/OpenCL/vendors/pocl.icd)
    list(APPEND ferry_test_environment OCL_ICD_VENDORS=pocl.icd)
endif()

# ferry_add_test(<name> <label> COMMAND <word>... [ENVIRONMENT <NAME=value>...])
# The environment adds to the common one, and wins over it. Exit status 77 is a skip.
function(ferry_add_test name label)
    cmake_parse_arguments(PARSE_ARGV 2 test "" "" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${test_COMMAND})
    set(environment ${ferry_test_environment} ${test_ENVIRONMENT})
    set_tests_properties(${name} PROPERTIES
        LABELS "${label}" ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endfunction()

# Stands in for tests that this machine cannot build, so that their absence shows.
function(ferry_add_skipped_test name label reason)
    ferry_add_test(${name} ${label} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

# A folder with a main.c is one program, named after the folder. Any other C file is a program,
# named after the file. This builds each program below `folder` as <prefix>_<name>, and lists the
# names in `result`. The target `suites` builds them all.
add_custom_target(suites)
function(ferry_add_test_programs folder prefix result)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
    set(names "")
    foreach(source ${sources})
        get_filename_component(parent ${source} DIRECTORY)
        set(program ${source})
        if(EXISTS ${parent}/main.c)
            set(program ${parent})
        endif()
        get_filename_component(name ${program} NAME_WE)
        # CMake refuses a second program of the same name.
        if(program STREQUAL source OR source STREQUAL "${parent}/main.c")
            file(GLOB parts ${program} ${program}/*.c)
            list(FILTER parts INCLUDE REGEX "\\.c$")
            add_executable(${prefix}_${name} ${parts})
            target_link_libraries(${prefix}_${name} PRIVATE test_support)
            add_dependencies(suites ${prefix}_${name})
            list(APPEND names ${name})
        endif()
    endforeach()
    set(${result} ${names} PARENT_SCOPE)
endfunction()

# ferry_add_device_suites(<name> <label> <NAME=value>...)
# Runs every suite of each_device/ as <name>.<suite>. The variables include FERRY_TEST_DEVICE.
function(ferry_add_device_suites name label)
    foreach(suite ${ferry_device_suites})
        ferry_add_test(${name}.${suite} "${label}" COMMAND each_${suite} ENVIRONMENT ${ARGN})
    endforeach()
endfunction()

# Small jobs are interpreted by default, so the suites of fused work run again as
# <name>-compiled.<suite>, with the generated kernels.
set(ferry_compiled_suites blocks endings fusion pending_views rows writes)
function(ferry_add_compiled_suites name label)
    foreach(suite ${ferry_compiled_suites})
        ferry_add_test(${name}-compiled.${suite} "${label}" COMMAND each_${suite}
            ENVIRONMENT ${ARGN} FERRY_COMPILE=always)
    endforeach()
endfunction()

ferry_add_test_programs(each_device each ferry_device_suites)
set(FERRY_TEST_CPU_PARTNER pocl:0 CACHE STRING "The other end of moves in the suites on cpu")
ferry_add_device_suites(cpu core
    FERRY_TEST_DEVICE=cpu FERRY_TEST_SECOND_DEVICE=${FERRY_TEST_CPU_PARTNER})
foreach(shape default gpu)
    string(REPLACE "-default-shape" "" name pocl-${shape}-shape)
    set(settings FERRY_TEST_DEVICE=pocl:0 FERRY_TEST_SECOND_DEVICE=pocl:1 FERRY_KERNEL_SHAPE=${shape})
    ferry_add_device_suites(${name} core ${settings})
    ferry_add_compiled_suites(${name} core ${settings})
endforeach()
# A GPU's kernels take PoCL longest to compile, so these are left to ci/full.
list(TRANSFORM ferry_compiled_suites PREPEND pocl-gpu-shape-compiled. OUTPUT_VARIABLE compiling)
foreach(suite distributions endings linalg matmul mixed_types user_aliasing user_division
        user_kernels)
    list(APPEND compiling pocl-gpu-shape.${suite})
endforeach()
set_property(TEST ${compiling} PROPERTY LABELS compiling)
ferry_add_test(pocl-compiled.reductions vendors COMMAND each_reductions
    ENVIRONMENT FERRY_TEST_DEVICE=pocl:0 FERRY_COMPILE=always)

# The cuts that keep huge jobs within a watchdog's time, made on small ones.
set(tight FERRY_TEST_DEVICE=pocl:0 FERRY_KERNEL_SHAPE=gpu FERRY_TEST_TIGHT_BOUNDS=1)
foreach(suite conv filters layers matmul)
    ferry_add_test(tight-bounds.${suite} vendors COMMAND each_${suite} ENVIRONMENT ${tight})
endforeach()
foreach(suite fusion interpreter linalg reductions scans searches sets sorts sparse)
    ferry_add_test(tight-bounds.${suite} vendors COMMAND each_${suite}
        ENVIRONMENT ${tight} FERRY_TEST_SMALL=1)
endforeach()

# The tiles of a processor with tiny caches, and the groups of a GPU that likes small ones.
foreach(suite blocks conv indices matmul programs rows softmax sorts)
    ferry_add_test(small-tuning.cpu.${suite} vendors COMMAND each_${suite}
        ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_TEST_SMALL_TUNING=1)
endforeach()
foreach(suite linalg scans softmax sorts sparse)
    ferry_add_test(small-tuning.gpu-shape.${suite} vendors COMMAND each_${suite} ENVIRONMENT
        FERRY_TEST_DEVICE=pocl:0 FERRY_KERNEL_SHAPE=gpu FERRY_TEST_SMALL_TUNING=1 FERRY_TEST_SMALL=1)
endforeach()

# The loops and kernel files that a newer processor, and a machine with SLEEF, would never run.
foreach(suite casts conv elementwise filters layers matmul narrow random reductions resample signals
        softmax sparse)
    ferry_add_test(cpu-baseline.${suite} core COMMAND each_${suite}
        ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_CPU_ISA=sse2)
    ferry_add_test(cpu-avx2.${suite} core COMMAND each_${suite}
        ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_CPU_ISA=avx2)
endforeach()
foreach(suite fft indices linalg scans searches sorts)
    ferry_add_test(cpu-baseline.${suite} vendors COMMAND each_${suite}
        ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_CPU_ISA=sse2)
endforeach()
ferry_add_test(cpu-without-sleef.elementwise core COMMAND each_elementwise
    ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_SLEEF_LIBRARY=none)

ferry_add_test_programs(once once single_suites)
foreach(suite ${single_suites})
    ferry_add_test(once.${suite} core COMMAND once_${suite} ENVIRONMENT FERRY_TEST_DEVICE=cpu)
endforeach()

function(ferry_has_numpy result candidate)
    execute_process(COMMAND ${candidate} -c "import numpy" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

if(CMAKE_VERSION VERSION_LESS 3.25)
    find_program(FERRY_NUMPY_PYTHON python3)
else()
    find_program(FERRY_NUMPY_PYTHON python3 VALIDATOR ferry_has_numpy)
endif()

# A cross build would find this machine's own C++ compiler.
if(NOT CMAKE_CROSSCOMPILING)
    include(CheckLanguage)
    check_language(CXX)
endif()

file(GLOB further_lists CONFIGURE_DEPENDS */CMakeLists.txt)
# It comes last, as it builds on the test driver and the CUDA stand-in.
list(FILTER further_lists EXCLUDE REGEX "/compilers/CMakeLists\\.txt$")
foreach(list_file ${further_lists} compilers/CMakeLists.txt)
    get_filename_component(folder ${list_file} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
