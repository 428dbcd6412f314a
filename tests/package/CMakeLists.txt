# Ferry as its users receive it: installed, moved, found, compiled against and linked.
if(FERRY_INSTALL AND UNIX AND NOT CMAKE_CROSSCOMPILING)
    ferry_add_test(package core
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check --install ${PROJECT_BINARY_DIR}
        ENVIRONMENT CC=${CMAKE_C_COMPILER} CMAKE=${CMAKE_COMMAND})
endif()
