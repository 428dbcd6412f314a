# The linker's --wrap puts the test between the library and malloc.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_executable(starvation starvation.c)
    target_link_libraries(starvation PRIVATE test_support)
    target_link_options(starvation PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
    ferry_add_test(once.starvation core COMMAND starvation ENVIRONMENT FERRY_TEST_DEVICE=cpu)
endif()
