# The proof that ci/layers.py notices a folder that reaches upward.

if(CMAKE_CROSSCOMPILING OR WIN32 OR NOT FERRY_NUMPY_PYTHON)
    ferry_add_skipped_test(layers.planted lint "the check of layers needs nm and Python")
    return()
endif()
ferry_add_test(layers.planted lint
    COMMAND ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/planted.py
    ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/ci PYTHONDONTWRITEBYTECODE=1
                CC=${CMAKE_C_COMPILER})
