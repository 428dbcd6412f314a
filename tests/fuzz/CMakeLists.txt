# libFuzzer targets under ASan and UBSan. Clang compiles the code under test again, whatever built
# the library, and the static library supplies the rest. docs/contributing/testing.md says how
# to run them longer.

find_program(FERRY_FUZZ_COMPILER clang)
if(FERRY_FUZZ_COMPILER)
    execute_process(COMMAND ${FERRY_FUZZ_COMPILER} --print-runtime-dir
                    OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    file(GLOB fuzzer_runtime "${runtime_folder}/libclang_rt.fuzzer*")
endif()
if(NOT fuzzer_runtime OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING
   OR CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
    ferry_add_skipped_test(fuzz.all fuzz "fuzzing needs clang with libFuzzer, Linux and a plain build")
    return()
endif()

set(flags -std=c11 -g -O1 -D_GNU_SOURCE -fsanitize=address,undefined -fno-sanitize-recover=all
    -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -I${PROJECT_SOURCE_DIR}/kernels)

function(ferry_fuzz_object source object)
    add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
        COMMAND ${FERRY_FUZZ_COMPILER} ${flags} -fsanitize=fuzzer-no-link ${ARGN}
                -MD -MF ${object}.d -c ${source} -o ${object})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/io/*.c)
foreach(source base/base.c base/dims.c base/text.c registry/selector.c
               platform/output.c platform/posix/file.c tensor/subscript.c tensor/view.c
               user/body.c user/definition.c user/token.c user/lexemes.c user/preprocess.c
               user/condition.c user/signature.c user/to_cuda.c user/to_opencl/calls.c
               user/to_opencl/cursor.c user/to_opencl/declarations.c user/to_opencl/expressions.c
               user/to_opencl/operands.c user/to_opencl/specifiers.c user/to_opencl/statements.c
               user/to_opencl/types.c user/to_opencl/divergence.c user/to_opencl/masks.c)
    list(APPEND sources ${PROJECT_SOURCE_DIR}/src/${source})
endforeach()
set(objects "")
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    ferry_fuzz_object(${source} ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    list(APPEND objects ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
endforeach()

add_executable(fuzz_seeds seeds.c)
target_link_libraries(fuzz_seeds PRIVATE ferry_static ferry_internal)
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
add_custom_command(OUTPUT ${seeds}/written DEPENDS fuzz_seeds
    COMMAND fuzz_seeds ${seeds} COMMAND ${CMAKE_COMMAND} -E touch ${seeds}/written)

set(programs "")
foreach(target npy npz safetensors gguf shard_index device_string subscript kernel_text)
    set(program ${CMAKE_CURRENT_BINARY_DIR}/fuzz_${target})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${target}.c)
        ferry_fuzz_object(${CMAKE_CURRENT_SOURCE_DIR}/${target}.c ${program}.o)
    else()
        string(TOUPPER ${target} kind)
        ferry_fuzz_object(${CMAKE_CURRENT_SOURCE_DIR}/reader.c ${program}.o -DFUZZ_KIND=${kind})
    endif()
    add_custom_command(OUTPUT ${program} DEPENDS ${program}.o ${objects} ferry_static
        COMMAND ${FERRY_FUZZ_COMPILER} ${flags} -fsanitize=fuzzer ${program}.o ${objects}
                $<TARGET_FILE:ferry_static> ${ferry_link_flags} -o ${program})
    list(APPEND programs ${program})
    # Each run starts from the seeds alone, so that it repeats. The variable FERRY_FUZZ_LIMIT is
    # libFuzzer's option that ends it.
    ferry_add_test(fuzz.${target} fuzz COMMAND sh -c
        [[rm -rf "$0" && cp -R "$1" "$0" && shift &&
          exec "$@" "${FERRY_FUZZ_LIMIT:--runs=20000}" "$0"]]
        ${program}.corpus ${seeds}/${target} ${program}
        -seed=1 -max_len=4096 -timeout=25 -malloc_limit_mb=64 -print_final_stats=1)
endforeach()
add_custom_target(fuzzers ALL DEPENDS ${programs} ${seeds}/written)
