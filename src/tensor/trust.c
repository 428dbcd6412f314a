#include "tensor/trust.h"

#include "device/recorder.h"
#include "trace/log.h"

fy_status fyi_route_settle(const fyi_route *route, fy_status status, const fyi_error *earlier,
                           bool *done) {
    *done = status == FY_OK;
    if (status != FY_ERR_UNAVAILABLE && status != FY_ERR_DRIVER)
        return status;
    fyi_log(status == FY_ERR_DRIVER ? FY_LOG_WARNING : FY_LOG_INFO,
            "%s: doing without %s for %s in %s (%s)", route->device->name, route->library->name,
            route->label, fy_dtype_name(route->dtype), fy_error_message());
    fyi_error_restore(earlier);
    return FY_OK;
}

fy_status fyi_route_check(const fyi_route *route,
                          fy_status (*check)(const fyi_route *route, bool *right), bool *trusted) {
    atomic_uchar *verdict = &route->library->verdicts[route->number][route->dtype];
    unsigned char known = *verdict;
    if (known == FYI_UNTRIED) {
        fyi_error earlier;
        fyi_error_save(&earlier);
        bool right = false;
        fyi_recorder *recorder = fyi_recorder_swap(NULL);
        fy_scope scope = fy_scope_begin();
        fy_status status = fyi_finish_status(scope, check(route, &right));
        fyi_recorder_swap(recorder);
        if (status == FY_ERR_NUMERIC || (status == FY_OK && !right))
            status = fyi_fail(FY_ERR_DRIVER, "it does not give a known answer");
        FYI_TRY(fyi_route_settle(route, status, &earlier, &right));
        fyi_error_restore(&earlier);
        /* Of threads that check at once, the first decides for all. */
        atomic_compare_exchange_strong(verdict, &known, right ? FYI_TRUSTED : FYI_SET_ASIDE);
    }
    *trusted = *verdict == FYI_TRUSTED;
    return FY_OK;
}

const char *fyi_provider_name(fy_device *device, fyi_provider *(*find)(fy_device *device)) {
    bool can_ask = find && !device->identity.unusable[0] && !fyi_device_is_inherited(device);
    const fyi_provider *library = can_ask ? find(device) : NULL;
    return library ? library->name : "built-in";
}
