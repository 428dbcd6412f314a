# ferry.hpp: that it is up to date, has every function, and works.

if(FERRY_NUMPY_PYTHON)
    ferry_add_test(cpp.current core
        COMMAND ${FERRY_NUMPY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/current.py)
else()
    ferry_add_skipped_test(cpp.current core "checking that ferry.hpp is up to date needs Python")
endif()

if(NOT CMAKE_CXX_COMPILER)
    ferry_add_skipped_test(cpp.api core "ferry.hpp needs a C++ compiler")
    return()
endif()
enable_language(CXX)

# The names come straight from the C headers, so a function that ci/cpp.py misses does not compile.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ferry/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(names "")
foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nFY_API[^(;]*\\(" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n]fy_([a-z0-9_]+)\\($" "\\1")
    list(TRANSFORM declarations REPLACE "^(bool|int|float)$" "\\1_")
    foreach(name ${declarations})
        string(APPEND names "using fy::${name};\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT names.inc CONTENT "${names}")

add_executable(cpp_api main.cpp)
set_target_properties(cpp_api PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
target_include_directories(cpp_api PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cpp_api PRIVATE ferry_static)
if(NOT MSVC)
    string(REGEX MATCHALL "-f(no-)?sanitize[^ ]*" sanitizers "${CMAKE_C_FLAGS}")
    # Optimising would take several times as long as all the rest.
    target_compile_options(cpp_api PRIVATE -O0 ${sanitizers} -Wall -Wextra -Wpedantic -Wshadow
        -Wconversion -Wold-style-cast $<$<BOOL:${FERRY_WERROR}>:-Werror>)
    target_link_options(cpp_api PRIVATE ${sanitizers})
endif()
ferry_add_test(cpp.api core COMMAND cpp_api)
