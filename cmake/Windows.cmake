# What the two libraries need on Windows.

# The exports are a list, as dllexport would make whatever links the static library export them too.
file(GLOB public_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ferry/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(exports "")
foreach(header ${public_headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nFY_API[^(;]*\\(" declarations "${text}")
    foreach(declaration ${declarations})
        string(REGEX MATCH "(fy_[a-z0-9_]+)\\($" _ "${declaration}")
        string(APPEND exports "    ${CMAKE_MATCH_1}\n")
    endforeach()
endforeach()
file(CONFIGURE OUTPUT ${generated}/ferry.def @ONLY CONTENT "EXPORTS\n@exports@")
target_sources(ferry_shared PRIVATE
    ${generated}/ferry.def ${PROJECT_SOURCE_DIR}/src/platform/windows/dll.c)
target_include_directories(ferry_shared PRIVATE ${PROJECT_SOURCE_DIR}/src)

set(instruction_sets ${ferry_object_libraries})
list(REMOVE_ITEM instruction_sets ferry_core)

if(MINGW)
    target_link_options(ferry_shared PRIVATE -static)
    foreach(loops ${instruction_sets})
        # As built-ins, sin and cos of one angle would become a call of MinGW's sincos.
        target_compile_options(${loops} PRIVATE
            -include ${PROJECT_SOURCE_DIR}/src/platform/windows/mingw_math.h
            -fno-builtin-sin -fno-builtin-cos -fno-builtin-sinf -fno-builtin-cosf)
    endforeach()
else()
    # ferry.lib is the DLL's import library.
    set_target_properties(ferry_static PROPERTIES OUTPUT_NAME ferry_static)
endif()

if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # GCC checks formats against the system's old printf, though MinGW's own is the one linked.
    target_compile_options(ferry_warnings INTERFACE -Wno-format)
    # GCC spills AVX registers as if the stack were aligned for them, which on Windows it is not.
    foreach(loops ${instruction_sets})
        if(loops MATCHES avx)
            target_compile_options(${loops} PRIVATE -Wa,-muse-unaligned-vector-move)
        endif()
    endforeach()
endif()
