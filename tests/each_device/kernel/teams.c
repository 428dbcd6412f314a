/* kernels/team.h, in each form that the device has, against a model of its tree. */
#include "support/support.h"

#include "kernel/kernel.h"
#include "kernel/source.h"
#include "tensor/tensor.h"

#define GROUPS 2

/* Its combiner neither commutes nor associates, so only the promised tree gives these words. */
typedef struct pair {
    uint32_t first;
    uint32_t second;
} pair;

static const char kernel_text[] =
    "typedef struct { uint32_t first; uint32_t second; } pair;\n"
    "FY_FUNCTION pair blend(pair a, pair b) {\n"
    "    pair mixed = {a.first * 3u + b.second, (a.second ^ b.first) * 2654435761u + 1u};\n"
    "    return mixed;\n"
    "}\n"
    "FY_ENTRY(teams)(fy_work work, int64_t size, const FY_GLOBAL pair *in, FY_GLOBAL pair *out) {\n"
    "    FY_LOCAL pair *slots = (FY_LOCAL pair *)work.shared;\n"
    "    const int team = (int)size;\n"
    "    const int64_t at = work.group * work.items + work.item;\n"
    "    pair total = in[at], scanned = total, before = {7, 9};\n"
    "    FY_TEAM_REDUCE(pair, total, blend, team, slots);\n"
    "    FY_TEAM_SCAN(pair, before, scanned, blend, team, slots);\n"
    "    out[3 * at] = total;\n"
    "    out[3 * at + 1] = scanned;\n"
    "    out[3 * at + 2] = before;\n"
    "    if (at == 0)\n"
    "        out[3 * work.groups * work.items].first = (uint32_t)fy_subgroup_width();\n"
    "}\n";

static pair blend(pair a, pair b) {
    return (pair){a.first * 3u + b.second, (a.second ^ b.first) * 2654435761u + 1u};
}

static pair total_of(const pair *values, size_t count) {
    if (count == 1)
        return values[0];
    return blend(total_of(values, count / 2), total_of(values + count / 2, count / 2));
}

static void check_team(const pair *values, size_t team, const pair *found) {
    pair total = total_of(values, team);
    for (size_t member = 0; member < team; member++) {
        pair before = {7, 9};
        for (size_t size = 1; size < team; size *= 2)
            if (member & size)
                before = blend(total_of(values + (member & ~(2 * size - 1)), size), before);
        const pair expected[] = {total, total, before};
        if (memcmp(found + 3 * member, expected, sizeof expected) != 0)
            FAIL("member %zu of a team of %zu has other values", member, team);
    }
}

/* Gives the width of a subgroup that the kernel saw. */
static uint32_t check_every_team_size(size_t group_size) {
    fy_device *device = test_device();
    fyi_text text = {0};
    fyi_source_include(&text, "team.h");
    char *defines = test_text("%s%s", text.data, kernel_text);
    fyi_text_free(&text);
    int64_t most = GROUPS * (int64_t)group_size;
    fy_tensor *in = tensor_random(FY_U32, FY_DIMS(most, 2), 0, 4e9);
    const pair *values = bytes_of(in);
    uint32_t width = 0;
    for (int64_t team = 1;; team *= 2) {
        fy_tensor *out = fyi_empty("teams", device, FY_U32, &(fy_dims){2, {3 * most + 1, 2}});
        fyi_kernel_call call = {.file = "team.h",
                                .entry = "teams",
                                .dtype = FY_U32,
                                .defines = defines,
                                FYI_ARGUMENTS(int64_t, &team),
                                .addresses = {fyi_address_of(in), fyi_address_of(out)},
                                .groups = GROUPS,
                                .group_size = group_size,
                                .local_bytes = group_size * sizeof(pair)};
        size_t items;
        assert_ok(fyi_kernel_group_size(device, &call, &items));
        if ((size_t)team > items)
            return width;
        assert_ok(fyi_kernel_run(device, &call));
        const pair *found = bytes_of(out);
        for (size_t first = 0; first < GROUPS * items; first += (size_t)team)
            check_team(values + first, (size_t)team, found + 3 * first);
        width = found[items * GROUPS * 3].first;
    }
}

static void the_portable_form_follows_the_tree(void **state) {
    fy_device *device = test_device();
    if (!device->capabilities.gpu_shaped)
        SKIP("teams, which only the GPU shape has");
    int64_t form = device->tuning.team_form;
    assert_ok(fy_tuning_set(device, "team_form", 1));
    uint32_t width = check_every_team_size(fyi_usual_group(device));
    assert_ok(fy_tuning_set(device, "team_form", form));
    assert_int_equal(width, 1);
}

static void the_form_with_subgroups_follows_the_tree(void **state) {
    if (!test_device()->capabilities.shuffles)
        SKIP("subgroups, which %s does not shuffle", fy_device_name(test_device()));
    assert_true(check_every_team_size(fyi_usual_group(test_device())) > 1);
    /* These fill only a part of most subgroups. */
    check_every_team_size(4);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_portable_form_follows_the_tree),
                                       TEST(the_form_with_subgroups_follows_the_tree)};
    return RUN_TESTS(tests);
}
