/* Which device of its machine a rank takes. */
#include "call.h"

#include <stdio.h>
#include <string.h>

static int place_on_machine(fyi_mpi_call *call) {
    MPI_Comm machine;
    int place = 0;
    if (fyi_mpi_succeeded(call, MPI_Comm_split_type(call->communicator, MPI_COMM_TYPE_SHARED,
                                                    call->rank, MPI_INFO_NULL, &machine))) {
        fyi_mpi_succeeded(call, MPI_Comm_rank(machine, &place));
        MPI_Comm_free(&machine);
    }
    return place;
}

/* Asking for each index in turn would open every device in every rank. */
static int count_devices(const char *kind) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, " %s:", kind);
    int count = 0;
    for (size_t i = 1; i < fy_device_count(); i++) {
        fy_device_properties properties = {sizeof properties};
        char selectors[512] = "";
        if (fy_device_info(fy_device_at(i), &properties) == FY_OK)
            snprintf(selectors, sizeof selectors, " %s", properties.selectors);
        count += strstr(selectors, prefix) != NULL;
    }
    return count;
}

/* The item in lower case if it is one word, and else "". */
static void read_kind(const char *item, size_t length, char *kind, size_t capacity) {
    size_t start = strspn(item, " \t");
    size_t letters = strcspn(item + start, ", \t:");
    bool is_word = start + letters + strspn(item + start + letters, " \t") == length;
    size_t count = is_word && letters < capacity ? letters : 0;
    for (size_t i = 0; i < count; i++) {
        char letter = item[start + i];
        kind[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    kind[count] = '\0';
}

/* Writes the device string with an index after each kind that lacks one, and returns whether it
 * fits. Whatever else the string holds is left for fy_device_get to judge. */
static bool add_indices(const char *item, int place, char *result, size_t capacity) {
    size_t length = strcspn(item, ",");
    char kind[16];
    read_kind(item, length, kind, sizeof kind);
    bool is_auto = strcmp(kind, "auto") == 0;
    const char *counted = is_auto ? "gpu" : kind;
    int count = kind[0] && strcmp(kind, "cpu") != 0 ? count_devices(counted) : 0;
    const char *comma = item[length] ? "," : "";
    int used = count > 0 ? snprintf(result, capacity, "%s:%d%s%s", counted, place % count,
                                    is_auto ? ",auto" : "", comma)
                         : snprintf(result, capacity, "%.*s%s", (int)length, item, comma);
    if (used < 0 || (size_t)used >= capacity)
        return false;
    return !item[length] ||
           add_indices(item + length + 1, place, result + used, capacity - (size_t)used);
}

fy_device *fy_mpi_local_device(const char *name, MPI_Comm communicator) {
    fyi_mpi_call call = fyi_mpi_begin("mpi_local_device", communicator);
    if (!name)
        fyi_mpi_fail(&call, FY_ERR_ARGUMENT, "the device string is NULL");
    fyi_mpi_compare(&call, 0, "", &(fyi_mpi_request){0});
    fy_device *device = NULL;
    if (fyi_mpi_agree(&call) && name) {
        char indexed[1024];
        if (!add_indices(name, place_on_machine(&call), indexed, sizeof indexed))
            fyi_mpi_fail(&call, FY_ERR_ARGUMENT, "the device string is too long");
        device = call.status == FY_OK ? fy_device_get(indexed) : NULL;
        fyi_mpi_note(&call, device != NULL);
    }
    fyi_mpi_end(&call, NULL);
    return call.status == FY_OK ? device : NULL;
}
