# What docs/embedding.md promises. The tests lean on the linker's --wrap, on /proc and on glibc.

include(CheckSymbolExists)
check_symbol_exists(mallinfo2 malloc.h FERRY_HAS_MALLINFO2)
if(NOT FERRY_HAS_MALLINFO2 OR CMAKE_CROSSCOMPILING OR CMAKE_SIZEOF_VOID_P LESS 8)
    ferry_add_skipped_test(embedding.all core
        "the tests of failures, unloading and long runs, which need 64-bit Linux with glibc 2.33")
    return()
endif()

file(GLOB tour_sources CONFIGURE_DEPENDS tour/*.c)
add_library(embedding_support OBJECT faults_driver.c faults_heap.c ${tour_sources})
target_link_libraries(embedding_support PUBLIC test_support)
foreach(name malloc calloc realloc posix_memalign free mmap64 munmap pthread_create
        fyi_library_symbol)
    target_link_options(embedding_support INTERFACE LINKER:--wrap=${name})
endforeach()

set(programs failures stress manners unloading soak)
foreach(name ${programs})
    add_executable(embedding_${name} ${name}.c)
    target_link_libraries(embedding_${name} PRIVATE embedding_support)
    add_dependencies(suites embedding_${name})
endforeach()

foreach(kind static shared)
    add_library(${kind}_plugin MODULE plugin.c)
    target_link_libraries(${kind}_plugin PRIVATE ferry_${kind} ferry_warnings)
    add_dependencies(embedding_unloading ${kind}_plugin)
endforeach()
target_link_options(static_plugin PRIVATE LINKER:--exclude-libs,libferry.a)
target_compile_definitions(embedding_unloading PRIVATE
    STATIC_PLUGIN="$<TARGET_FILE:static_plugin>" SHARED_PLUGIN="$<TARGET_FILE:shared_plugin>"
    SHARED_LIBRARY="$<TARGET_FILE:ferry_shared>")

# Ferry's own pool has several threads on any machine, and the BLAS has no time to spin its own.
set(common FERRY_THREADS=3 OPENBLAS_THREAD_TIMEOUT=4)
# Starting again and again is quick only with the cache on disk.
set(on_a_driver ${common} FERRY_CACHE=1 FERRY_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache)

foreach(name ${programs})
    set(label core)
    if(name STREQUAL soak)
        set(label embedding)
    endif()
    ferry_add_test(embedding.cpu.${name} ${label} COMMAND embedding_${name}
        ENVIRONMENT ${common} FERRY_TEST_DEVICE=cpu)
    ferry_add_test(embedding.pocl.${name} embedding COMMAND embedding_${name}
        ENVIRONMENT ${on_a_driver} FERRY_TEST_DEVICE=pocl:0 FERRY_TEST_SECOND_DEVICE=pocl:1)
    # They need the same kernels, which only the first then compiles.
    set_tests_properties(embedding.pocl.${name} PROPERTIES RESOURCE_LOCK embedding_cache)
endforeach()

# A discrete GPU's transfers pass through pinned memory. tests/vendors builds the driver that poses
# as one, under the same condition.
find_path(OPENCL_INCLUDE_DIR CL/cl_icd.h)
if(OPENCL_INCLUDE_DIR)
    add_dependencies(embedding_failures test_icd)
    set(discrete ${on_a_driver} OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/vendors/drivers
        FERRY_TEST_ICD=nvidia FERRY_CUDA_LIBRARY=none FERRY_TEST_DEVICE=cuda:0)
    ferry_add_test(embedding.nvidia.failures embedding COMMAND embedding_failures
        ENVIRONMENT ${discrete} FERRY_TEST_FILTER=*several_pieces)
    ferry_add_test(embedding.nvidia.host_memory embedding COMMAND embedding_failures
        ENVIRONMENT ${discrete} FERRY_TEST_FILTER=*host_memory)
endif()

if(TARGET cuda_stand_in)
    set(stand_in $<TARGET_FILE:cuda_stand_in>)
    add_dependencies(embedding_failures cuda_stand_in)
    ferry_add_test(embedding.cuda.failures embedding COMMAND embedding_failures
        ENVIRONMENT ${common} FERRY_OPENCL_LIBRARY=none CUDA_VISIBLE_DEVICES=0,1
            FERRY_CUDA_LIBRARY=${stand_in} FERRY_NVRTC_LIBRARY=${stand_in}
            FERRY_CUBLAS_LIBRARY=${stand_in} FERRY_CUFFT_LIBRARY=${stand_in}
            FERRY_CUSOLVER_LIBRARY=${stand_in} FERRY_CUDNN_LIBRARY=$<TARGET_FILE_DIR:cuda_stand_in>/cudnn/libcudnn.so.9
            FERRY_TEST_DEVICE=nvcuda:0 FERRY_TEST_SECOND_DEVICE=nvcuda:1 FERRY_COMPILE=always)
    set_tests_properties(embedding.cuda.failures PROPERTIES FAIL_REGULAR_EXPRESSION "CUDA rule broken")
else()
    ferry_add_skipped_test(embedding.cuda.failures embedding
        "failures of the CUDA driver, which need its stand-in")
endif()
