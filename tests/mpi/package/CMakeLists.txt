# An application that takes ferry::mpi from an installed Ferry.
cmake_minimum_required(VERSION 3.21)
project(application LANGUAGES C)

find_package(ferry REQUIRED COMPONENTS mpi)
add_executable(kmeans ../../../examples/kmeans/main.c)
target_link_libraries(kmeans PRIVATE ferry::mpi m)
