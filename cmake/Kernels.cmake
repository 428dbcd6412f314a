# The files under kernels/: embedded as text for the drivers, and compiled as C for the host once
# for each instruction set.

set(kernel_directory ${PROJECT_SOURCE_DIR}/kernels)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${kernel_directory}/*.cl ${kernel_directory}/*.h)

add_custom_command(
    OUTPUT ${generated}/embedded.c
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${kernel_directory} -DOUTPUT=${generated}/embedded.c
            -P ${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake
    DEPENDS ${kernel_files} ${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake
    VERBATIM)
target_sources(ferry_core PRIVATE ${generated}/embedded.c)

# A .cl file with a line "/* host types: f32 f64 */" is instantiated for those types.
set(host_kernel_sources "")
set(host_kernel_list "")
list(FILTER kernel_files INCLUDE REGEX "\\.cl$")
foreach(path ${kernel_files})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    if(NOT text MATCHES "host types: ([a-z0-9 ]+)")
        continue()
    endif()
    string(REGEX MATCHALL "[a-z0-9]+" types "${CMAKE_MATCH_1}")
    string(REGEX MATCHALL "FY_ENTRY\\([a-z0-9_]+\\)[ \n]*\\([^)]*\\)" entries "${text}")
    file(RELATIVE_PATH file ${kernel_directory} ${path})
    string(MAKE_C_IDENTIFIER ${file} identifier)
    set(instances "")
    set(rows "")
    foreach(type ${types})
        string(TOUPPER ${type} enumerator)
        string(APPEND instances "#undef FY_TYPE\n#define FY_TYPE _${type}\n"
                                "#include \"type.h\"\n#include \"${file}\"\n")
        foreach(entry ${entries})
            string(REGEX MATCH "FY_ENTRY\\(([a-z0-9_]+)\\)[^,]*,[ \n]*([a-z0-9_]+)" _ "${entry}")
            set(name ${CMAKE_MATCH_1})
            set(argument_type ${CMAKE_MATCH_2})
            string(REGEX MATCHALL "," commas "${entry}")
            list(LENGTH commas pointers)
            math(EXPR pointers "${pointers} - 1")
            string(APPEND instances "FYI_HOST_ENTRY(${name}_${type}, ${argument_type}, ${pointers})\n")
            string(APPEND rows "    {\"${name}\", FY_${enumerator}, run_${name}_${type}},\n")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/${identifier}.c @ONLY CONTENT
"#include \"host/isa/entry.h\"
@instances@
const fyi_host_entry FYI_FOR_ISA(fyi_entries_@identifier@)[] = {
@rows@    {0}};
")
    # A file marked so keeps its vector loops, without GCC's peeled and specialised copies of them.
    if(text MATCHES "host code: compact" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        set_source_files_properties(${generated}/${identifier}.c PROPERTIES
            COMPILE_OPTIONS "-O2;-ftree-vectorize;-fvect-cost-model=cheap")
    endif()
    list(APPEND host_kernel_sources ${generated}/${identifier}.c)
    string(APPEND host_kernel_list "FYI_HOST_FILE(\"${file}\", fyi_entries_${identifier})\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/host_files.h @ONLY CONTENT "@host_kernel_list@")
target_include_directories(ferry_core PRIVATE ${generated})

file(GLOB loop_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/backends/host/isa/*.c)
macro(ferry_add_instruction_set name vector_bytes flags)
    ferry_add_objects(ferry_${name} ${ARGN})
    target_compile_definitions(ferry_${name} PRIVATE FYI_ISA=${name} FY_VECTOR_BYTES=${vector_bytes})
    if(NOT MSVC)
        # GCC would turn a block's copy loop into memmove, which stalls at some alignments.
        target_compile_options(ferry_${name} PRIVATE ${flags} -fno-math-errno -fno-trapping-math
            $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>
            $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
        # Nothing unwinds through the loops, and their thousands of tables would add 3% to the
        # library. A build with -g still has them for a debugger.
        if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
            target_compile_options(ferry_${name} PRIVATE -fno-asynchronous-unwind-tables)
        endif()
    endif()
endmacro()

ferry_add_instruction_set(baseline 16 "" ${loop_sources} ${host_kernel_sources})
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" FERRY_X86_64)
if(FERRY_X86_64 AND FERRY_WIDE_LOOPS)
    target_compile_definitions(ferry_core PRIVATE FYI_X86_64)
    set(avx2 -mavx2 -mfma -mf16c -mbmi2 -mtune=haswell)
    ferry_add_instruction_set(avx2 32 "${avx2}" ${loop_sources} ${host_kernel_sources})
    ferry_add_instruction_set(avx512 64
        "${avx2};-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl;-mprefer-vector-width=512"
        ${loop_sources})
endif()
