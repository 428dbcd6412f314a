# VkFFT's manners and its failures. docs/fft.md says what Ferry promises of it.

if(NOT ferry_has_vkfft OR NOT TARGET embedding_support)
    ferry_add_skipped_test(vkfft.all vendors
        "the tests of VkFFT, which need libvkfft-dev and 64-bit Linux with glibc 2.33")
    return()
endif()

add_executable(vkfft_checks checks.c)
target_link_libraries(vkfft_checks PRIVATE embedding_support)
add_dependencies(suites vkfft_checks)
ferry_add_test(vkfft.checks vendors COMMAND vkfft_checks
    ENVIRONMENT FERRY_TEST_DEVICE=pocl:0 FERRY_KERNEL_SHAPE=gpu)
