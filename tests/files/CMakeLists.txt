# Files and printing, held against NumPy and safetensors themselves.

add_executable(files_relay relay.c)
target_link_libraries(files_relay PRIVATE ferry_static ferry_warnings)

if(FERRY_NUMPY_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    ferry_add_test(files.peers core
        COMMAND ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/peers.py $<TARGET_FILE:files_relay>
        ENVIRONMENT FERRY_DEVICE=cpu)
else()
    ferry_add_skipped_test(files.peers core "comparing files with NumPy needs Python with NumPy")
endif()
