# ferry::mpi, which uses only Ferry's public API. It is always static, as MPI libraries share no ABI
# and it belongs with the one that the application links.

add_library(ferry_mpi STATIC call.c collectives.c local_device.c)
add_library(ferry::mpi ALIAS ferry_mpi)
set_target_properties(ferry_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON)
target_include_directories(ferry_mpi PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(ferry_mpi PUBLIC ferry MPI::MPI_C PRIVATE $<BUILD_INTERFACE:ferry_warnings>)

# An export set of its own, so that only those who ask for the component need MPI.
if(FERRY_INSTALL)
    install(TARGETS ferry_mpi EXPORT ferry-mpi-targets)
    install(FILES include/ferry_mpi.h TYPE INCLUDE)
    install(EXPORT ferry-mpi-targets NAMESPACE ferry::
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/ferry)
endif()
