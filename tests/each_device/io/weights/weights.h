/* The tests of this suite, by file. */
#ifndef TEST_WEIGHTS_H
#define TEST_WEIGHTS_H

#include "support/gguf.h"
#include "support/support.h"

#define WEIGHTS_TESTS(X)                                         \
    X(every_tensor_type_reads_with_its_shape_in_row_major_order) \
    X(a_tensor_of_another_type_does_not_hide_the_rest)           \
    X(numbers_in_metadata_are_exact)                             \
    X(strings_and_lists_are_found_by_position)                   \
    X(long_and_deep_lists_are_read_up_to_the_limits)             \
    X(a_file_cut_anywhere_is_refused)                            \
    X(headers_that_lie_are_refused)                              \
    X(tensors_that_lie_are_refused)                              \
    X(the_command_shows_metadata_and_the_values_of_blocks)       \
    X(mapping_takes_no_memory_in_any_format)                     \
    X(what_cannot_lie_in_the_file_is_copied)                     \
    X(a_mapped_member_of_an_archive_is_checked)                  \
    X(the_mapping_lasts_as_long_as_its_readers)                  \
    X(a_write_reaches_neither_the_file_nor_other_tensors)        \
    X(saving_over_a_mapped_file_keeps_both)

#define DECLARE(name) void name(void **state);
WEIGHTS_TESTS(DECLARE)

static inline const char *saved_gguf(gguf file) {
    static int serial;
    const char *path = test_path(test_text("model-%d", serial++));
    test_write_file(path, file.data, file.length);
    return path;
}

static inline gguf sample(uint32_t version, uint32_t alignment) {
    return gguf_sample(test_memory(GGUF_SAMPLE_BYTES), version, alignment);
}

#endif
