/* The files of models: GGUF, and mapping in every format. */
#include "weights.h"

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_tensor_type_reads_with_its_shape_in_row_major_order),
        TEST(a_tensor_of_another_type_does_not_hide_the_rest),
        TEST(numbers_in_metadata_are_exact),
        TEST(strings_and_lists_are_found_by_position),
        TEST(long_and_deep_lists_are_read_up_to_the_limits),
        TEST(a_file_cut_anywhere_is_refused),
        TEST(headers_that_lie_are_refused),
        TEST(tensors_that_lie_are_refused),
        TEST(the_command_shows_metadata_and_the_values_of_blocks),
        TEST(mapping_takes_no_memory_in_any_format),
        TEST(what_cannot_lie_in_the_file_is_copied),
        TEST(a_mapped_member_of_an_archive_is_checked),
        TEST(the_mapping_lasts_as_long_as_its_readers),
        TEST(a_product_of_mapped_weights_takes_an_ending),
        TEST(a_product_does_not_outlast_the_weights_it_maps),
        TEST(a_write_reaches_neither_the_file_nor_other_tensors),
        TEST(saving_over_a_mapped_file_keeps_both),
    };
    return RUN_TESTS(tests);
}
