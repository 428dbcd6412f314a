/* The tests of this suite, by file. */
#ifndef TEST_WEIGHTS_H
#define TEST_WEIGHTS_H

#include "support/gguf.h"
#include "support/support.h"

void every_tensor_type_reads_with_its_shape_in_row_major_order(void **state);
void a_tensor_of_another_type_does_not_hide_the_rest(void **state);
void numbers_in_metadata_are_exact(void **state);
void strings_and_lists_are_found_by_position(void **state);
void long_and_deep_lists_are_read_up_to_the_limits(void **state);
void a_file_cut_anywhere_is_refused(void **state);
void headers_that_lie_are_refused(void **state);
void tensors_that_lie_are_refused(void **state);
void the_command_shows_metadata_and_the_values_of_blocks(void **state);

void mapping_takes_no_memory_in_any_format(void **state);
void what_cannot_lie_in_the_file_is_copied(void **state);
void a_mapped_member_of_an_archive_is_checked(void **state);
void the_mapping_lasts_as_long_as_its_readers(void **state);
void a_product_of_mapped_weights_takes_an_ending(void **state);
void a_product_does_not_outlast_the_weights_it_maps(void **state);
void a_write_reaches_neither_the_file_nor_other_tensors(void **state);
void saving_over_a_mapped_file_keeps_both(void **state);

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
