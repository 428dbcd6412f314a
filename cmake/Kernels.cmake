# The files under kernels/: embedded as text for the drivers, and compiled as C for the host once
# for each instruction set. src/kernel/family.h describes the tables that lead to both.

set(kernel_directory ${PROJECT_SOURCE_DIR}/kernels)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${kernel_directory}/*.cl ${kernel_directory}/*.h)

file(GLOB families CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/ops
     ${PROJECT_SOURCE_DIR}/src/ops/*)
list(FILTER families INCLUDE REGEX "^[a-z0-9_]+$")

foreach(family common ${families})
    add_custom_command(
        OUTPUT ${generated}/files_${family}.c
        COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${kernel_directory} -DFAMILY=${family}
                "-DFAMILIES=${families}" -DOUTPUT=${generated}/files_${family}.c
                -P ${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake
        DEPENDS ${kernel_files} ${CMAKE_CURRENT_LIST_DIR}/EmbedKernels.cmake
        VERBATIM)
    target_sources(ferry_core PRIVATE ${generated}/files_${family}.c)
endforeach()

# Tells each operation's source its family. A folder that compiles them again must call this too.
function(ferry_name_families)
    foreach(source ${ARGN})
        if(source MATCHES "/src/ops/([a-z0-9_]+)/[^/]*$")
            set_property(SOURCE ${source} APPEND PROPERTY
                COMPILE_DEFINITIONS FYI_FAMILY=fyi_family_${CMAKE_MATCH_1})
        endif()
    endforeach()
endfunction()
ferry_name_families(${sources})

# Writes the C file that instantiates a .cl file for some types, and names it in `result`.
function(ferry_instantiate_kernel file text types set result)
    string(REGEX MATCHALL "FY_ENTRY\\([a-z0-9_]+\\)[ \n]*\\([^)]*\\)" entries "${text}")
    string(MAKE_C_IDENTIFIER ${file}_${set} identifier)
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
const fyi_host_entry fyi_entries_@identifier@[] = {
@rows@    {0}};
")
    # A file marked so keeps its vector loops, without GCC's peeled and specialised copies of them.
    if(text MATCHES "host code: compact" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        set_source_files_properties(${generated}/${identifier}.c PROPERTIES
            COMPILE_OPTIONS "-O2;-ftree-vectorize;-fvect-cost-model=cheap")
    endif()
    set(${result} ${identifier} PARENT_SCOPE)
endfunction()

list(FILTER kernel_files INCLUDE REGEX "\\.cl$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_files})
file(GLOB loop_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/backends/host/isa/*.c)
set(host_builds "")

# A set has the loops, and each .cl file for the types that its comment lists after `mark`, as in
# "/* host types: f32 f64 */". A file that arithmetic bounds lists "widest types" too: those that
# are lanes of a vector as they are stored. AVX-512 runs the AVX2 build of the rest, which is as fast
# for files that wait for memory or have vectors of a fixed length. A file without vector
# loops, marked "host code: compact, scalar", is built only for the baseline.
macro(ferry_add_instruction_set name vector_bytes mark flags)
    set(set_sources ${loop_sources})
    foreach(path ${kernel_files})
        file(READ ${path} text)
        if(text MATCHES "host code: compact, scalar" AND NOT "${name}" STREQUAL "baseline")
            continue()
        endif()
        if(text MATCHES "${mark}: ([a-z0-9 ]+)")
            string(REGEX MATCHALL "[a-z0-9]+" types "${CMAKE_MATCH_1}")
            file(RELATIVE_PATH file ${kernel_directory} ${path})
            ferry_instantiate_kernel(${file} "${text}" "${types}" ${name} identifier)
            list(APPEND set_sources ${generated}/${identifier}.c)
            list(APPEND host_builds "{\"${file}\", ${vector_bytes}, fyi_entries_${identifier}},")
        endif()
    endforeach()
    ferry_add_objects(ferry_${name} ${set_sources})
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

ferry_add_instruction_set(baseline 16 "host types" "")
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" FERRY_X86_64)
if(FERRY_X86_64 AND FERRY_WIDE_LOOPS)
    target_compile_definitions(ferry_core PRIVATE FYI_X86_64)
    set(avx2 -mavx2 -mfma -mf16c -mbmi2 -mtune=haswell)
    ferry_add_instruction_set(avx2 32 "host types" "${avx2}")
    ferry_add_instruction_set(avx512 64 "widest types"
        "${avx2};-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl;-mprefer-vector-width=512")
endif()

list(SORT host_builds)
foreach(family ${families})
    set(rows ${host_builds})
    list(FILTER rows INCLUDE REGEX "^{\"${family}/")
    list(LENGTH rows count)
    list(JOIN rows "\n" rows)
    string(REGEX REPLACE "[^\n]*(fyi_entries_[a-z0-9_]+)}," "extern const fyi_host_entry \\1[];"
           declarations "${rows}")
    file(CONFIGURE OUTPUT ${generated}/family_${family}.c @ONLY CONTENT
"#include \"host/kernel_files.h\"
#include \"kernel/family.h\"
@declarations@
extern const fyi_embedded_file fyi_files_@family@[];
static const fyi_host_build builds[] = {
@rows@
{0}};
const fyi_kernel_family fyi_family_@family@ = {fyi_files_@family@, builds, @count@};
")
    target_sources(ferry_core PRIVATE ${generated}/family_${family}.c)
endforeach()
