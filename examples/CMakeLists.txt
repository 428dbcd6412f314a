# Each C file here is a program. Those that draw need libpng, which the library itself never uses.

find_package(PNG QUIET)
if(PNG_FOUND)
    add_library(example_picture STATIC common/picture.c)
    target_include_directories(example_picture PUBLIC common)
    target_link_libraries(example_picture PRIVATE ferry::ferry ferry_warnings PNG::PNG)
else()
    message(STATUS "libpng was not found, so the examples that draw are left out")
endif()

function(ferry_add_example name)
    list(GET ARGN 0 first_source)
    file(STRINGS ${first_source} draws REGEX "#include \"picture.h\"")
    if(draws AND NOT PNG_FOUND)
        return()
    endif()
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE ferry::ferry ferry_warnings
        $<$<BOOL:${draws}>:example_picture> $<$<NOT:$<BOOL:${MSVC}>>:m>)
endfunction()

file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    ferry_add_example(${name} ${source})
endforeach()

ferry_add_example(demo tour/mandelbrot.c tour/doubling.c tour/products.c tour/main.c)

if(TARGET ferry::mpi)
    ferry_add_example(kmeans kmeans/main.c)
    target_link_libraries(kmeans PRIVATE ferry::mpi)
endif()

# The one example that calls OpenCL itself, and so needs its headers and library.
find_path(FERRY_OPENCL_HEADERS NAMES CL/cl.h OpenCL/cl.h)
find_library(FERRY_OPENCL_LOADER NAMES OpenCL libOpenCL.so.1)
if(FERRY_OPENCL_HEADERS AND FERRY_OPENCL_LOADER)
    ferry_add_example(opencl_collatz opencl_collatz/main.c)
    target_include_directories(opencl_collatz SYSTEM PRIVATE ${FERRY_OPENCL_HEADERS})
    target_link_libraries(opencl_collatz PRIVATE ${FERRY_OPENCL_LOADER})
    target_compile_definitions(opencl_collatz PRIVATE
        KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/opencl_collatz/collatz.cl")
endif()
