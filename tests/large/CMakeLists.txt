# Tensors past 2^32 elements. They need 9 GiB of memory, and only `ci/full large` runs them.
add_executable(large_tensors tensors.c)
target_link_libraries(large_tensors PRIVATE test_support)
ferry_add_test(large.cpu large COMMAND large_tensors ENVIRONMENT FERRY_TEST_DEVICE=cpu)
ferry_add_test(large.pocl large COMMAND large_tensors ENVIRONMENT FERRY_TEST_DEVICE=pocl:0)
set_tests_properties(large.cpu large.pocl PROPERTIES RESOURCE_LOCK memory)
