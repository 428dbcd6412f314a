# VkFFT, a header that serves Fourier transforms on OpenCL GPUs. Without it the built-in kernel does.

option(FERRY_VKFFT "Compile VkFFT in, if its header and OpenCL's are found" ON)
if(NOT FERRY_VKFFT)
    return()
endif()

# The build machine's include folder must not reach a cross compiler unasked.
if(NOT CMAKE_CROSSCOMPILING)
    find_path(FERRY_VKFFT_HEADERS vkFFT.h)
    find_path(FERRY_OPENCL_HEADERS NAMES CL/cl.h OpenCL/opencl.h)
endif()
if(NOT FERRY_VKFFT_HEADERS OR NOT FERRY_OPENCL_HEADERS)
    message(STATUS "VkFFT: not found (Debian: libvkfft-dev and opencl-c-headers)")
    return()
endif()

# The wrapper replaces the functions that this version calls.
file(STRINGS ${FERRY_VKFFT_HEADERS}/vkFFT.h vkfft_version REGEX "return 10226")
if(NOT vkfft_version)
    message(STATUS "VkFFT: ${FERRY_VKFFT_HEADERS}/vkFFT.h is not version 1.2.26, and is left out")
    return()
endif()

ferry_add_objects(ferry_vkfft backends/opencl/vkfft/guard.c backends/opencl/vkfft/library.c)
target_include_directories(ferry_vkfft SYSTEM PRIVATE ${FERRY_VKFFT_HEADERS} ${FERRY_OPENCL_HEADERS})
if(NOT MSVC)
    # It only writes source text, so size counts and speed does not.
    target_compile_options(ferry_vkfft PRIVATE -Os)
endif()
set_property(SOURCE src/registry/fft_libraries.c APPEND PROPERTY COMPILE_DEFINITIONS FYI_VKFFT)
set(ferry_has_vkfft TRUE)

# Its licence, which opens the header, must go with every copy of the code.
file(READ ${FERRY_VKFFT_HEADERS}/vkFFT.h licence LIMIT 4096)
string(REGEX MATCH "^(//[^\n]*\n)+" licence "${licence}")
string(REGEX REPLACE "// ?" "" licence "${licence}")
file(CONFIGURE OUTPUT ${generated}/LICENSE-VkFFT.txt @ONLY CONTENT "@licence@")
if(SKBUILD)
    install(FILES ${generated}/LICENSE-VkFFT.txt DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
elseif(FERRY_INSTALL)
    install(FILES ${generated}/LICENSE-VkFFT.txt TYPE DOC)
endif()
