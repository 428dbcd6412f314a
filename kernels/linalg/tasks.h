/* Which tasks a work-item of a linear algebra kernel runs. */
#ifndef FY_LINALG_TASKS_H
#define FY_LINALG_TASKS_H

#include "linalg/arguments.h"

FY_FUNCTION int64_t linalg_first_task(fy_work work, linalg_tasks tasks) {
    return (work.group * work.items + work.item) * tasks.each;
}

FY_FUNCTION int64_t linalg_end_task(fy_work work, linalg_tasks tasks) {
    return FY_MIN(linalg_first_task(work, tasks) + tasks.each, tasks.count);
}

#endif
