# The CUDA backend without a GPU. docs/contributing/drivers.md describes these tests.

# The search for the libraries needs no toolkit.
if(FERRY_CUDA AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    add_library(misplaced_library SHARED misplaced/library.c)
    add_library(misplaced_builtins SHARED misplaced/builtins.c)
    target_link_libraries(misplaced_library PRIVATE ferry_internal ${CMAKE_DL_LIBS})
    set_target_properties(misplaced_library PROPERTIES OUTPUT_NAME nvrtc SOVERSION 99)
    set_target_properties(misplaced_builtins PROPERTIES OUTPUT_NAME nvrtc-builtins SOVERSION 99.1)
    add_executable(cuda_search search.c)
    add_dependencies(cuda_search misplaced_library misplaced_builtins)
    target_link_libraries(cuda_search PRIVATE test_support)
    target_compile_definitions(cuda_search PRIVATE
        MISPLACED_LIBRARY="$<TARGET_FILE:misplaced_library>"
        MISPLACED_BUILTINS="$<TARGET_FILE:misplaced_builtins>")
    ferry_add_test(cuda.search cuda COMMAND cuda_search)
endif()

set(toolkit_hints ${CUDAToolkit_ROOT} ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda)
find_path(FERRY_CUDA_HEADERS nvrtc.h HINTS ${toolkit_hints} PATH_SUFFIXES include)
find_library(FERRY_REAL_NVRTC nvrtc HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)
find_library(FERRY_REAL_CUBLAS cublas HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)
find_library(FERRY_REAL_CUFFT cufft HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)
find_library(FERRY_REAL_CUSOLVER cusolver HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)
find_library(FERRY_REAL_CUDNN libcudnn.so.9 HINTS ${toolkit_hints} PATH_SUFFIXES lib64 lib)
find_path(FERRY_CUDNN_HEADERS cudnn_graph.h HINTS ${toolkit_hints} PATH_SUFFIXES include)
find_library(FERRY_DRIVER_STUB cuda HINTS ${toolkit_hints} PATH_SUFFIXES lib64/stubs lib/stubs)
find_program(FERRY_STAND_IN_COMPILER g++)

if(NOT FERRY_CUDA)
    set(missing "FERRY_CUDA, which is off")
elseif(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR CMAKE_SIZEOF_VOID_P LESS 8)
    set(missing "a native 64-bit Linux build")
elseif(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    set(missing "gcc, for __builtin_setjmp on this processor")
elseif(NOT FERRY_CUDA_HEADERS OR NOT FERRY_REAL_NVRTC OR NOT FERRY_REAL_CUBLAS
       OR NOT FERRY_REAL_CUFFT OR NOT FERRY_REAL_CUSOLVER OR NOT FERRY_DRIVER_STUB)
    set(missing "the CUDA toolkit (set CUDAToolkit_ROOT if it is installed)")
elseif(NOT FERRY_STAND_IN_COMPILER)
    set(missing "g++")
endif()
if(missing)
    ferry_add_skipped_test(cuda.all cuda
        "the CUDA tests, which need ${missing}")
    return()
endif()

# Compiled kernels outlast a test run, in a folder named after all else that went into them.
set(recipe "")
foreach(name device_code.hpp kernel_abi.h nvrtc.c)
    file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/stand_in/${name} digest)
    string(SHA1 recipe "${recipe}${digest}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS stand_in/${name})
endforeach()

file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.c)
add_library(cuda_stand_in SHARED ${stand_in_sources})
target_include_directories(cuda_stand_in SYSTEM PUBLIC ${FERRY_CUDA_HEADERS})
target_link_libraries(cuda_stand_in PRIVATE ferry_internal Threads::Threads ${CMAKE_DL_LIBS} m)
target_compile_definitions(cuda_stand_in PRIVATE
    STAND_IN_COMPILER="${FERRY_STAND_IN_COMPILER}"
    STAND_IN_DEVICE_CODE="${CMAKE_CURRENT_SOURCE_DIR}/stand_in/device_code.hpp"
    STAND_IN_LIBRARY="$<TARGET_FILE:cuda_stand_in>"
    STAND_IN_OBJECTS="${CMAKE_CURRENT_BINARY_DIR}/objects-${recipe}")
# Sanitizers and shadow stacks cannot follow the fibers.
target_compile_options(cuda_stand_in PRIVATE
    -O2 -fno-sanitize=all -fcf-protection=none -fno-semantic-interposition)
target_link_options(cuda_stand_in PRIVATE -fno-sanitize=all LINKER:-Bsymbolic-functions)

# cuDNN is no part of the toolkit. Its stand-in has a folder, with the files that it would load.
set(cudnn_folder ${CMAKE_CURRENT_BINARY_DIR}/cudnn)
if(FERRY_REAL_CUDNN AND FERRY_CUDNN_HEADERS)
    set(cudnn_program cudnn)
    add_library(cudnn_stand_in SHARED stand_in/cudnn/cudnn.c)
    target_include_directories(cudnn_stand_in SYSTEM PRIVATE ${FERRY_CUDNN_HEADERS})
    target_link_libraries(cudnn_stand_in PRIVATE cuda_stand_in ferry_internal ${CMAKE_DL_LIBS})
    target_compile_options(cudnn_stand_in PRIVATE -O2)
    set_target_properties(cudnn_stand_in PROPERTIES
        OUTPUT_NAME cudnn SUFFIX .so.9 LIBRARY_OUTPUT_DIRECTORY ${cudnn_folder})
    foreach(part cublasLt cudnn_graph cudnn_ops cudnn_cnn cudnn_heuristic cudnn_engines_precompiled
            cudnn_engines_runtime_compiled)
        add_library(${part}_stand_in SHARED stand_in/cudnn/part.c)
        target_link_libraries(${part}_stand_in PRIVATE cudnn_stand_in)
        target_link_options(${part}_stand_in PRIVATE LINKER:--no-as-needed)
        set_target_properties(${part}_stand_in PROPERTIES
            OUTPUT_NAME ${part} SUFFIX .so.9 LIBRARY_OUTPUT_DIRECTORY ${cudnn_folder})
        list(APPEND cudnn_parts ${part}_stand_in)
    endforeach()
    set_target_properties(cublasLt_stand_in PROPERTIES SUFFIX .so.13)
else()
    ferry_add_skipped_test(cuda.cudnn cuda "the tests of cuDNN, which need its headers and files")
endif()

# Each run starts with an empty kernel cache, so that it records every kernel that it needs.
set(run_folder ${CMAKE_CURRENT_BINARY_DIR}/run)
add_test(NAME cuda.prepare COMMAND ${CMAKE_COMMAND} -E rm -rf ${run_folder})
add_test(NAME cuda.prepare-folder COMMAND ${CMAKE_COMMAND} -E make_directory ${run_folder})
set_tests_properties(cuda.prepare-folder PROPERTIES DEPENDS cuda.prepare)
set_tests_properties(cuda.prepare cuda.prepare-folder PROPERTIES LABELS cuda FIXTURES_SETUP cuda_run)

set(on_stand_in
    FERRY_CUDA_LIBRARY=$<TARGET_FILE:cuda_stand_in>
    FERRY_NVRTC_LIBRARY=$<TARGET_FILE:cuda_stand_in>
    FERRY_CUBLAS_LIBRARY=$<TARGET_FILE:cuda_stand_in>
    FERRY_CUFFT_LIBRARY=$<TARGET_FILE:cuda_stand_in>
    FERRY_CUSOLVER_LIBRARY=$<TARGET_FILE:cuda_stand_in>
    FERRY_CUDNN_LIBRARY=${cudnn_folder}/libcudnn.so.9
    FERRY_CACHE_DIR=${run_folder}/cache CUDA_VISIBLE_DEVICES=0,1,2,3,4,5,6,7
    FERRY_TEST_DEVICE=nvcuda:0 FERRY_TEST_SECOND_DEVICE=nvcuda:1)
set(recording FERRY_STAND_IN_RECORD=${run_folder}/kernels)

file(GLOB interface_sources CONFIGURE_DEPENDS interface/*.c)
add_executable(cuda_interface ${interface_sources})
set(programs rules backend cublas cufft cusolver ${cudnn_program} graphs real_nvrtc selftest
             fallback traffic)
foreach(name ${programs})
    add_executable(cuda_${name} ${name}.c)
endforeach()
foreach(name interface ${programs})
    target_link_libraries(cuda_${name} PRIVATE test_support cuda_stand_in)
    target_compile_definitions(cuda_${name} PRIVATE
        REAL_NVRTC="${FERRY_REAL_NVRTC}" REAL_CUBLAS="${FERRY_REAL_CUBLAS}"
        REAL_CUFFT="${FERRY_REAL_CUFFT}" REAL_CUSOLVER="${FERRY_REAL_CUSOLVER}"
        DRIVER_STUB="${FERRY_DRIVER_STUB}" RECORDED_KERNELS="${run_folder}/kernels")
endforeach()
if(cudnn_program)
    add_dependencies(cuda_cudnn ${cudnn_parts})
    target_compile_definitions(cuda_cudnn PRIVATE CUDNN_FOLDER="${cudnn_folder}")
    target_compile_definitions(cuda_interface PRIVATE REAL_CUDNN="${FERRY_REAL_CUDNN}")
    target_include_directories(cuda_interface SYSTEM PRIVATE ${FERRY_CUDNN_HEADERS})
endif()
foreach(name interface rules backend cublas cufft graphs real_nvrtc)
    ferry_add_test(cuda.${name} cuda COMMAND cuda_${name} ENVIRONMENT ${on_stand_in})
endforeach()

ferry_add_test(cuda.selftest cuda COMMAND cuda_selftest ENVIRONMENT ${on_stand_in} ${recording})
# The stand-in is slow at each barrier, so it interprets only in the tests that ask for that.
ferry_add_device_suites(cuda.stand-in cuda ${on_stand_in} ${recording} FERRY_COMPILE=always)
list(TRANSFORM ferry_device_suites PREPEND cuda.stand-in. OUTPUT_VARIABLE suites)
ferry_add_test(cuda.tight-bounds cuda COMMAND each_long_loops
    ENVIRONMENT ${on_stand_in} FERRY_TEST_TIGHT_BOUNDS=1 FERRY_TEST_FILTER=products_*)
foreach(name traffic cusolver ${cudnn_program})
    ferry_add_test(cuda.${name} cuda COMMAND cuda_${name}
        ENVIRONMENT ${on_stand_in} FERRY_COMPILE=always)
    list(APPEND suites cuda.${name})
endforeach()
ferry_add_test(cuda.integrated cuda COMMAND each_host_memory
    ENVIRONMENT ${on_stand_in} FERRY_COMPILE=always FERRY_STAND_IN_INTEGRATED=1
                FERRY_STAND_IN_MANAGED=0 FERRY_TEST_FILTER=*unified*)
ferry_add_test(cuda.unmanaged cuda COMMAND each_host_memory
    ENVIRONMENT ${on_stand_in} FERRY_COMPILE=always FERRY_STAND_IN_MANAGED=0
                FERRY_TEST_FILTER=*unified*)
list(APPEND suites cuda.selftest cuda.tight-bounds cuda.integrated cuda.unmanaged)
set_tests_properties(cuda.backend cuda.cublas cuda.cufft cuda.graphs cuda.real_nvrtc ${suites}
    PROPERTIES FIXTURES_REQUIRED cuda_run FAIL_REGULAR_EXPRESSION "CUDA rule broken")
set_tests_properties(cuda.real_nvrtc PROPERTIES DEPENDS "${suites}")

# tests/vendors, which is read after this folder, builds the test ICD under the same condition.
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h)
if(OPENCL_INCLUDE_DIR)
    ferry_add_test(cuda.fallback cuda COMMAND cuda_fallback ENVIRONMENT ${on_stand_in}
        OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/vendors/drivers FERRY_TEST_ICD=nvidia)
    set_tests_properties(cuda.fallback PROPERTIES FIXTURES_REQUIRED cuda_run)
else()
    ferry_add_skipped_test(cuda.fallback cuda
        "the fall to OpenCL, whose test needs the OpenCL headers")
endif()
