/* Scans, sorts, searches and sets against plain loops. */
#include "samples.h"

int main(void) {
    test_prepare();
    int failures = run_scan_tests();
    failures += run_sort_tests();
    failures += run_search_tests();
    failures += run_set_tests();
    return failures > 0;
}
