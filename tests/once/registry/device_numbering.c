/* Which card each name stands for when CUDA and OpenCL both list it. */
#include "registry/numbering.h"
#include "support/support.h"

#define NVIDIA(number) .family = FYI_FAMILY_NVIDIA, .is_gpu = true, .index = (number)
#define NATIVE(number) NVIDIA(number), .platform = "CUDA"
#define OPENCL(number) NVIDIA(number), .platform = "NVIDIA CUDA"

/* Numbers the devices, and returns them in the order given. */
static fy_device *number(const fyi_identity *identities, size_t count, fyi_listing **sorted) {
    fy_device *devices = test_memory(count * sizeof *devices);
    fyi_listing *listings = test_memory(count * sizeof *listings);
    for (size_t i = 0; i < count; i++) {
        devices[i].identity = identities[i];
        bool is_native = strcmp(identities[i].platform, "CUDA") == 0;
        listings[count - 1 - i] = (fyi_listing){
            &devices[i], fyi_driver_of(is_native ? FYI_DEVICE_NVCUDA : FYI_DEVICE_OPENCL)};
    }
    fyi_number_devices(listings, count);
    if (sorted)
        *sorted = listings;
    return devices;
}

static void a_card_too_old_for_the_compiler_falls_to_opencl(void **state) {
    const fyi_identity cards[] = {
        {NATIVE(0), .name = "new", .uuid = "aa"},
        {NATIVE(1), .name = "old", .uuid = "bb", .pci_address = "17",
         .unusable = "NVRTC is too new"},
        {OPENCL(0), .name = "old", .pci_address = "17"},
        {OPENCL(1), .name = "new", .uuid = "aa"},
    };
    fyi_listing *listings;
    fy_device *devices = number(cards, COUNT_OF(cards), &listings);
    assert_string_equal(devices[0].selectors, "cuda:0 nvcuda:0 gpu:0");
    assert_string_equal(devices[1].selectors, "nvcuda:1");
    assert_string_equal(devices[2].selectors, "cuda:1 opencl:0 opencl:0:0 gpu:1");
    assert_string_equal(devices[3].selectors, "opencl:1 opencl:0:1");
    assert_contains(listings[2].note, "cuda:1 runs through OpenCL", "NVRTC is too new");
}

static void like_cards_are_matched_by_uuid_and_not_by_order(void **state) {
    const fyi_identity cards[] = {
        {NATIVE(0), .name = "same", .uuid = "bb", .unusable = "no NVRTC"},
        {OPENCL(0), .name = "same", .uuid = "aa"},
        {OPENCL(1), .name = "same", .uuid = "bb"},
    };
    fy_device *devices = number(cards, COUNT_OF(cards), NULL);
    assert_string_equal(devices[1].name, "opencl:0");
    assert_string_equal(devices[2].name, "cuda:0");
}

static void a_card_with_no_proven_twin_keeps_its_number(void **state) {
    const fyi_identity cards[] = {
        {NATIVE(0), .name = "same", .uuid = "aa", .unusable = "no NVRTC"},
        {NATIVE(1), .name = "other", .uuid = "bb"},
        {OPENCL(0), .name = "same"},
    };
    fy_device *devices = number(cards, COUNT_OF(cards), NULL);
    assert_string_equal(devices[0].selectors, "cuda:0 nvcuda:0");
    assert_string_equal(devices[1].name, "cuda:1");
}

static void cards_with_no_marks_are_matched_by_name(void **state) {
#define AMD(number) .family = FYI_FAMILY_AMD, .is_gpu = true, .index = (number)
#define MESA .platform = "A Mesa", .platform_index = 1, .has_generic_driver = true
    const fyi_identity cards[] = {
        {AMD(0), .platform = "AMD", .name = "RX 6800"},
        {AMD(1), .platform = "AMD", .name = "RX 6800"},
        {AMD(0), MESA, .name = "RX 6800 (navi21)"},
        {AMD(1), MESA, .name = "RX 6800 XT (navi21)"},
    };
    fy_device *devices = number(cards, COUNT_OF(cards), NULL);
    const char *const names[] = {"rocm:0", "rocm:1", "opencl:2", "rocm:2"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(devices[i].name, names[i]);
    assert_string_equal(devices[0].id, "id:amd/rx-6800");
    assert_string_equal(devices[1].id, "id:amd/rx-6800/2");
}

static void a_further_native_backend_leads_its_makers_kind(void **state) {
    const fyi_backend native = {.name = "native"};
    const fyi_driver_row rows[] = {{&native, FYI_DEVICE_MPS, 1u << FYI_DEVICE_XPU},
                                   *fyi_driver_of(FYI_DEVICE_OPENCL)};
#define INTEL(number) .family = FYI_FAMILY_INTEL, .is_gpu = true, .index = (number)
    const fyi_identity cards[] = {
        {INTEL(0), .platform = "Intel", .uuid = "bb"},
        {INTEL(1), .uuid = "bb", .unusable = "too old"},
        {INTEL(0), .uuid = "aa"},
    };
    fy_device *devices = test_memory(COUNT_OF(cards) * sizeof *devices);
    fyi_listing listings[COUNT_OF(cards)];
    for (size_t i = 0; i < COUNT_OF(cards); i++) {
        devices[i].identity = cards[i];
        listings[i] = (fyi_listing){&devices[i], &rows[i == 0]};
    }
    fyi_number_devices(listings, COUNT_OF(cards));
    assert_string_equal(devices[0].selectors, "xpu:1 opencl:0 opencl:0:0 gpu:1");
    assert_string_equal(devices[1].selectors, "mps:1");
    assert_string_equal(devices[2].selectors, "mps:0 xpu:0 gpu:0");
    assert_string_equal(devices[2].id, "id:native/aa");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_card_too_old_for_the_compiler_falls_to_opencl),
        TEST(like_cards_are_matched_by_uuid_and_not_by_order),
        TEST(a_card_with_no_proven_twin_keeps_its_number),
        TEST(cards_with_no_marks_are_matched_by_name),
        TEST(a_further_native_backend_leads_its_makers_kind),
    };
    return RUN_TESTS(tests);
}
