cmake_minimum_required(VERSION 3.21)
project(consumer C)

find_package(ferry 0.1 REQUIRED)

foreach(library ferry static)
    add_executable(with_${library} main.c)
    target_link_libraries(with_${library} PRIVATE ferry::${library})
endforeach()
