# The builds of BLAS and LAPACK that this system lacks, as stand-ins over its own OpenBLAS.

find_library(FERRY_REAL_OPENBLAS NAMES libopenblas.so.0)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR NOT FERRY_REAL_OPENBLAS)
    ferry_add_skipped_test(blas.builds vendors
        "other builds of BLAS and LAPACK, whose stand-ins need Linux and OpenBLAS")
    return()
endif()

add_executable(blas_builds builds.c)
target_link_libraries(blas_builds PRIVATE test_support)
target_compile_definitions(blas_builds PRIVATE POSING_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
ferry_add_test(blas.builds vendors COMMAND blas_builds ENVIRONMENT FERRY_TEST_DEVICE=cpu)

# posing.c describes the settings.
function(add_build name prefix c_suffix fortran_suffix integer parallel)
    add_library(posing_${name} MODULE posing.c)
    target_compile_definitions(posing_${name} PRIVATE REAL_OPENBLAS="${FERRY_REAL_OPENBLAS}"
        PREFIX="${prefix}" C_SUFFIX="${c_suffix}" FORTRAN_SUFFIX="${fortran_suffix}"
        INTEGER=${integer} PARALLEL=${parallel} ${ARGN})
    target_link_libraries(posing_${name} PRIVATE ferry_warnings ${CMAKE_DL_LIBS})
    add_dependencies(blas_builds posing_${name})
endfunction()

# \044 is the dollar sign, which would not pass through every build tool.
add_build(accelerate "" "\\044NEWLAPACK" "\\044NEWLAPACK" int32_t 1 LEGACY)
add_build(wide "" "" _ int64_t 1)
add_build(wide_blas "" "" _ int64_t 1 WITHOUT_LAPACK)
add_build(scipy scipy_ "" _ int32_t 1)
add_build(numpy scipy_ 64_ _64_ int64_t 1)
add_build(numpy1 "" 64_ _64_ int64_t 1)
add_build(serial "" "" _ int32_t 0)
add_build(dll "" "" _ int32_t 1 WITHOUT_BLAS)
add_build(empty "" "" _ int32_t 1 WITHOUT_BLAS WITHOUT_LAPACK)
