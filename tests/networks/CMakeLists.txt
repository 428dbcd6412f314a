# The examples of networks on tiny models. ci/full runs them on PoCL, and the real ones.

if(NOT FERRY_PYTHON OR WIN32 OR CMAKE_CROSSCOMPILING)
    ferry_add_skipped_test(networks.examples core "the examples of networks need -DFERRY_PYTHON=ON")
    return()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
ferry_add_test(networks.examples core
    COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/examples_test.py
    ENVIRONMENT FERRY_TEST_DEVICE=cpu OPENBLAS_NUM_THREADS=1
        PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/examples/networks)
