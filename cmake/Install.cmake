include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/ferry)

install(TARGETS ferry ferry_shared ferry_static EXPORT ferry-targets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ferry TYPE INCLUDE PATTERN .clang-format EXCLUDE)
if(TARGET ferry_cli)
    install(TARGETS ferry_cli)
endif()

install(EXPORT ferry-targets NAMESPACE ferry:: DESTINATION ${package_directory})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ferry-config.cmake.in ferry-config.cmake @ONLY)
write_basic_package_version_file(ferry-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ferry-config.cmake
              ${PROJECT_BINARY_DIR}/ferry-config-version.cmake
        DESTINATION ${package_directory})

# Paths relative to the .pc file keep an installed tree movable.
file(RELATIVE_PATH include_from_pkgconfig
     ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN ferry_link_flags " " system_libraries)
function(ferry_install_pkg_config name libraries private_libraries)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ferry.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# With a run path a program starts wherever Ferry is. A distribution turns those off.
set(shared_flags "-L\${libdir} -lferry")
if(NOT WIN32 AND NOT CMAKE_SKIP_RPATH AND NOT CMAKE_SKIP_INSTALL_RPATH)
    string(PREPEND shared_flags "-Wl,-rpath,\${libdir} ")
endif()
ferry_install_pkg_config(ferry "${shared_flags}" "${system_libraries}")
if(NOT MSVC)
    ferry_install_pkg_config(ferry-static "\${libdir}/libferry.a ${system_libraries}" "")
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    endif()
    set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_STRIP_FILES ON)
    include(CPack)
endif()
