# ferry::mpi and the k-means example, on two and three ranks of this machine.

if(NOT TARGET ferry_mpi OR NOT MPIEXEC_EXECUTABLE)
    ferry_add_skipped_test(mpi mpi "ferry::mpi needs Open MPI (libopenmpi-dev and openmpi-bin)")
    return()
endif()

# The tests' support links the static Ferry, and a process must not hold two.
add_executable(mpi_collectives collectives.c $<TARGET_OBJECTS:ferry_mpi>)
target_include_directories(mpi_collectives PRIVATE ${PROJECT_SOURCE_DIR}/mpi/include)
target_link_libraries(mpi_collectives PRIVATE test_support MPI::MPI_C)
add_dependencies(mpi_collectives ferry_mpi)

execute_process(COMMAND ${MPIEXEC_EXECUTABLE} --version OUTPUT_VARIABLE launcher ERROR_QUIET)
if(NOT launcher MATCHES "Open ?(MPI|RTE)" OR NOT FERRY_NUMPY_PYTHON)
    ferry_add_skipped_test(mpi mpi "the MPI tests need Open MPI's mpirun, and Python with NumPy")
    return()
endif()

set(run ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py)
ferry_add_test(mpi.collectives mpi
    COMMAND ${run} collectives ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:mpi_collectives>
    ENVIRONMENT FERRY_TEST_DEVICE=cpu FERRY_TEST_SECOND_DEVICE=pocl:0)
if(TARGET kmeans)
    ferry_add_test(mpi.kmeans mpi COMMAND
        ${run} kmeans ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:kmeans> $<TARGET_SONAME_FILE:ferry_shared>)
endif()
if(FERRY_INSTALL)
    ferry_add_test(mpi.package mpi
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check ${PROJECT_BINARY_DIR}
        ENVIRONMENT CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND})
endif()
