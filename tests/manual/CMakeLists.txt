# The code, links and paths in the README and in docs/, and the proof that broken ones are noticed.

if(CMAKE_CROSSCOMPILING OR WIN32 OR NOT FERRY_NUMPY_PYTHON)
    ferry_add_skipped_test(manual.blocks manual "the manual's code needs a native build and Python")
    return()
endif()

set(options --compiler "${CMAKE_C_COMPILER} ${CMAKE_C_FLAGS}" --library $<TARGET_FILE:ferry_shared>)
if(CMAKE_CXX_COMPILER)
    list(APPEND options --cpp-compiler "${CMAKE_CXX_COMPILER} ${CMAKE_C_FLAGS}")
endif()
if(FERRY_PYTHON)
    find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
    list(APPEND options --python ${Python_EXECUTABLE})
endif()
if(TARGET ferry_mpi)
    find_package(MPI QUIET COMPONENTS C)
    list(APPEND options --mpi ${PROJECT_SOURCE_DIR}/mpi/include ${MPI_C_INCLUDE_DIRS})
endif()

set(run ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(references ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/references.py)
ferry_add_test(manual.references manual
    COMMAND ${references} ${PROJECT_SOURCE_DIR}/README.md ${pages})
ferry_add_test(manual.broken-references manual
    COMMAND ${references} ${CMAKE_CURRENT_SOURCE_DIR}/broken.md --all-broken)
ferry_add_test(manual.blocks manual
    COMMAND ${run} ${PROJECT_SOURCE_DIR}/README.md ${pages} ${options}
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
ferry_add_test(manual.broken manual
    COMMAND ${run} ${CMAKE_CURRENT_SOURCE_DIR}/broken.md --all-broken ${options}
    ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
