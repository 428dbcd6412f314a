#include "device/interrupt.h"

#include <ferry/interrupt.h>

#include <stdatomic.h>

static _Thread_local struct {
    fy_interrupt_check check;
    void *context;
    int holds;
} thread;

void fy_set_interrupt_check(fy_interrupt_check check, void *context) {
    thread.check = check;
    thread.context = context;
}

static _Atomic(void (*)(void)) delay_notice;

void fy_set_delay_notice(void (*notice)(void)) {
    delay_notice = notice;
}

void fyi_notice_delay(void) {
    void (*notice)(void) = delay_notice;
    if (notice)
        notice();
}

bool fyi_interrupt_is_set(void) {
    return thread.check != NULL;
}

void fyi_interrupt_hold(int change) {
    thread.holds += change;
}

fy_status fyi_interrupt_ask(const char *operation) {
    if (!thread.check || thread.holds > 0)
        return FY_OK;
    fyi_error before;
    fyi_error_save(&before);
    thread.holds++;
    bool stop = thread.check(thread.context);
    thread.holds--;
    fyi_error_restore(&before);
    return stop ? fyi_fail(FY_ERR_INTERRUPTED, "%s: the call was interrupted", operation) : FY_OK;
}
