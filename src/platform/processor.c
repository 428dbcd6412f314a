/* The processor's names. */
#include "platform/platform.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__) && defined(__GNUC__)
#include <cpuid.h>

void fyi_processor_names(char *model, size_t model_capacity, char *vendor, size_t vendor_capacity) {
    unsigned words[13] = {0};
    for (size_t part = 0; part < 3; part++) {
        unsigned *to = words + 4 * part;
        __get_cpuid(0x80000002u + (unsigned)part, &to[0], &to[1], &to[2], &to[3]);
    }
    const char *text = (const char *)words + strspn((const char *)words, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(model, model_capacity, "%.*s", length > 0 ? (int)length : 3,
             length > 0 ? text : "CPU");
    __get_cpuid(0, &words[3], &words[0], &words[2], &words[1]);
    snprintf(vendor, vendor_capacity, "%.12s", (const char *)words);
}

#elif defined(__APPLE__)
#include <sys/sysctl.h>

void fyi_processor_names(char *model, size_t model_capacity, char *vendor, size_t vendor_capacity) {
    size_t bytes = model_capacity;
    if (sysctlbyname("machdep.cpu.brand_string", model, &bytes, NULL, 0) != 0)
        snprintf(model, model_capacity, "CPU");
    snprintf(vendor, vendor_capacity, "Apple");
}

#else

void fyi_processor_names(char *model, size_t model_capacity, char *vendor, size_t vendor_capacity) {
    snprintf(model, model_capacity, "CPU");
    snprintf(vendor, vendor_capacity, "unknown");
}

#endif
