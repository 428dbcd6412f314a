#include "registry/numbering.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fyi_identity *identity_of(const fyi_listing *listing) {
    return &listing->device->identity;
}

static bool is_usable(const fyi_listing *listing) {
    return !identity_of(listing)->unusable[0];
}

/* An OpenCL driver is one of many behind a loader. Any other backend is a driver by itself. */
static bool is_native(const fyi_listing *listing) {
    return listing->driver->kind != FYI_DEVICE_OPENCL;
}

/* Lower comes first. A native backend keeps its driver's order. */
static int display_rank(const fyi_listing *listing) {
    const fyi_identity *identity = identity_of(listing);
    if (is_native(listing))
        return 0;
    return !identity->is_gpu * 8 + !is_usable(listing) * 4 + identity->is_integrated * 2 +
           identity->has_generic_driver;
}

/* Platforms go by name, because the loader's order can change from one run to the next. */
static int compare_listings(const void *left, const void *right) {
    const fyi_identity *a = identity_of(left);
    const fyi_identity *b = identity_of(right);
    int order = (int)(((const fyi_listing *)left)->driver - ((const fyi_listing *)right)->driver);
    if (order == 0)
        order = display_rank(left) - display_rank(right);
    if (order == 0)
        order = strcmp(a->platform, b->platform);
    if (order == 0)
        order = a->platform_index - b->platform_index;
    return order != 0 ? order : a->index - b->index;
}

static bool both_known(const char *a, const char *b) {
    return a[0] && b[0];
}

/* Two drivers may give one card different UUIDs, so either match is enough. */
static bool is_proven_same_card(const fyi_identity *a, const fyi_identity *b) {
    return (a->uuid[0] && strcmp(a->uuid, b->uuid) == 0) ||
           (a->pci_address[0] && strcmp(a->pci_address, b->pci_address) == 0);
}

/* Mesa adds the chip and its own version in brackets. */
static size_t product_length(const char *name) {
    const char *bracket = strstr(name, " (");
    return bracket ? (size_t)(bracket - name) : strlen(name);
}

static bool is_same_card(const fyi_listing *left, const fyi_listing *right) {
    const fyi_identity *a = identity_of(left);
    const fyi_identity *b = identity_of(right);
    if (!a->is_gpu || !b->is_gpu ||
        (left->driver == right->driver && a->platform_index == b->platform_index))
        return false;
    if (is_proven_same_card(a, b))
        return true;
    size_t length = product_length(a->name);
    return !both_known(a->pci_address, b->pci_address) && !both_known(a->uuid, b->uuid) &&
           length == product_length(b->name) && strncmp(a->name, b->name, length) == 0;
}

/* Whether a usable listing of the same card is to be preferred. */
static bool is_repeat(const fyi_listing *listings, size_t count, const fyi_listing *listing) {
    bool generic = identity_of(listing)->has_generic_driver;
    for (const fyi_listing *other = listings; other < listings + count; other++) {
        bool other_generic = identity_of(other)->has_generic_driver;
        bool better = generic == other_generic ? other < listing : generic;
        if (is_usable(other) && (better || !is_usable(listing)) && is_same_card(other, listing))
            return true;
    }
    return false;
}

/* A usable listing of the card by a later backend, which `kind` does not count yet. */
static fyi_listing *find_twin(fyi_listing *listings, size_t count, const fyi_listing *card,
                              fyi_device_kind kind) {
    fyi_listing *found = NULL;
    for (fyi_listing *other = listings; other < listings + count; other++) {
        if (other->driver <= card->driver || !is_usable(other) || other->index[kind] >= 0)
            continue;
        /* Slices of one card share its PCI address, so a UUID decides first. */
        if (identity_of(card)->uuid[0] &&
            strcmp(identity_of(card)->uuid, identity_of(other)->uuid) == 0)
            return other;
        if (!found && is_proven_same_card(identity_of(card), identity_of(other)))
            found = other;
    }
    return found;
}

static bool is_of_vendor(const fyi_listing *listings, size_t count, const fyi_listing *listing,
                         fyi_device_kind kind) {
    const fyi_identity *identity = identity_of(listing);
    bool is_card = identity->is_gpu && !is_repeat(listings, count, listing);
    const bool member[FYI_NUMBERED_KINDS] = {
        [FYI_DEVICE_CUDA] = is_card && identity->family == FYI_FAMILY_NVIDIA,
        [FYI_DEVICE_MPS] = identity->is_gpu && strcmp(identity->platform, "Apple") == 0,
        [FYI_DEVICE_ROCM] = is_card && identity->family == FYI_FAMILY_AMD,
        [FYI_DEVICE_XPU] = is_card && identity->family == FYI_FAMILY_INTEL,
        [FYI_DEVICE_POCL] = identity->family == FYI_FAMILY_POCL,
    };
    return member[kind];
}

/* A vendor's kind follows the order of its native backend, so that "cuda:1" is the card that the
 * vendor's tools call 1. A card that the backend cannot run passes its number to a twin. Returns
 * whether there is such a backend with a card. */
static bool number_as_native(fyi_listing *listings, size_t count, fyi_device_kind kind) {
    int next = 0;
    for (fyi_listing *card = listings; card < listings + count; card++) {
        if (!is_native(card) || !(card->driver->other_kinds & 1u << kind))
            continue;
        fyi_listing *twin = is_usable(card) ? NULL : find_twin(listings, count, card, kind);
        (twin ? twin : card)->index[kind] = next;
        if (twin)
            snprintf(twin->note, sizeof twin->note, "%s:%d runs through %s: %s",
                     fyi_device_kind_name(kind), next,
                     is_native(twin) ? twin->driver->backend->name : "OpenCL",
                     identity_of(card)->unusable);
        next++;
    }
    return next > 0;
}

static void number_kind(fyi_listing *listings, size_t count, fyi_device_kind kind) {
    if (number_as_native(listings, count, kind))
        return;
    int next = 0;
    for (fyi_listing *listing = listings; listing < listings + count; listing++) {
        if (listing->driver->kind != kind &&
            (is_native(listing) || !is_of_vendor(listings, count, listing, kind)))
            continue;
        if (kind == FYI_DEVICE_CUDA)
            snprintf(listing->note, sizeof listing->note,
                     "cuda:%d runs through OpenCL: native CUDA is unavailable", next);
        listing->index[kind] = next++;
    }
}

/* Memory is the one measure of a card that means the same at every vendor. It is rounded, so that
 * like cards keep their driver's order. */
static int64_t merit(const fyi_listing *listing) {
    uint64_t gibibytes = (listing->device->capabilities.memory_bytes + (1u << 29)) >> 30;
    return (int64_t)gibibytes + (identity_of(listing)->is_integrated ? 0 : INT64_C(1) << 40);
}

static void number_gpus(fyi_listing *listings, size_t count) {
    for (int next = 0;; next++) {
        fyi_listing *best = NULL;
        for (fyi_listing *listing = listings; listing < listings + count; listing++)
            if (identity_of(listing)->is_gpu && is_usable(listing) &&
                listing->index[FYI_DEVICE_GPU] < 0 && (!best || merit(listing) > merit(best)) &&
                !is_repeat(listings, count, listing))
                best = listing;
        if (!best)
            return;
        best->index[FYI_DEVICE_GPU] = next;
    }
}

static void add_selector(fy_device *device, const char *kind, int index) {
    if (!device->name[0])
        snprintf(device->name, sizeof device->name, "%s:%d", kind, index);
    size_t used = strlen(device->selectors);
    snprintf(device->selectors + used, sizeof device->selectors - used, "%s%s:%d", used ? " " : "",
             kind, index);
}

static void write_selectors(const fyi_listing *listing) {
    fy_device *device = listing->device;
    for (int kind = 0; kind < FYI_NUMBERED_KINDS; kind++) {
        if (listing->index[kind] < 0)
            continue;
        add_selector(device, fyi_device_kind_name((fyi_device_kind)kind), listing->index[kind]);
        if (kind == FYI_DEVICE_ROCM)
            add_selector(device, "hip", listing->index[kind]);
        if (kind == FYI_DEVICE_OPENCL) {
            char platform[32];
            snprintf(platform, sizeof platform, "opencl:%d", device->identity.platform_index);
            add_selector(device, platform, device->identity.index);
        }
    }
}

/* Keeps letters and digits, in lower case, and puts one dash for each run of anything else. */
static void write_slug(char *slug, size_t capacity, const char *text, size_t length) {
    size_t used = 0;
    for (size_t i = 0; i < length && used + 1 < capacity; i++) {
        char letter = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9'))
            slug[used++] = letter;
        else if (used > 0 && slug[used - 1] != '-')
            slug[used++] = '-';
    }
    slug[used > 0 && slug[used - 1] == '-' ? used - 1 : used] = '\0';
}

/* An id is the driver and the most lasting mark of the card; equal ones are numbered from 2. */
static void write_id(const fyi_listing *listings, const fyi_listing *listing) {
    fy_device *device = listing->device;
    const fyi_identity *identity = &device->identity;
    const char *source = is_native(listing) ? listing->driver->backend->name : identity->platform;
    const char *mark = identity->uuid[0]          ? identity->uuid
                       : identity->pci_address[0] ? identity->pci_address
                                                  : identity->name;
    char driver[48];
    char card[80];
    write_slug(driver, sizeof driver, source, strlen(source));
    write_slug(card, sizeof card, mark, product_length(mark));
    snprintf(device->id, sizeof device->id, "id:%s/%s", driver, card);
    int copies = 1;
    for (const fyi_listing *earlier = listings; earlier < listing; earlier++)
        if (strcmp(earlier->device->id, device->id) == 0)
            snprintf(device->id, sizeof device->id, "id:%s/%s/%d", driver, card, ++copies);
}

void fyi_number_devices(fyi_listing *listings, size_t count) {
    if (count == 0)
        return;
    qsort(listings, count, sizeof *listings, compare_listings);
    for (size_t i = 0; i < count; i++)
        for (int kind = 0; kind < FYI_NUMBERED_KINDS; kind++)
            listings[i].index[kind] = FYI_NO_INDEX;
    for (int kind = 0; kind < FYI_NUMBERED_KINDS; kind++)
        if (kind != FYI_DEVICE_GPU)
            number_kind(listings, count, (fyi_device_kind)kind);
    number_gpus(listings, count);
    for (size_t i = 0; i < count; i++) {
        write_selectors(&listings[i]);
        write_id(listings, &listings[i]);
    }
}
