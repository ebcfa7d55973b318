/* A history in a home of its own, open from before a test until after it. */
#ifndef SCRIM_TESTS_GATEWAY_HOME_H
#define SCRIM_TESTS_GATEWAY_HOME_H

#include "base/scratch.h"

#include "gateway/screen/history.h"

static history *past;

static inline int home_enter(void **state)
{
    return scratch_enter(state) || setenv("SCRIM_HOME", *state, 1) || history_open(&past, &err) != SCRIM_OK;
}

static inline int home_leave(void **state)
{
    history_close(past);
    return scratch_leave(state);
}

#define home_test(test) cmocka_unit_test_setup_teardown(test, home_enter, home_leave)

#endif
