#include "unit.h"

#include "pull/self_check.h"

/* The one trained model at hand shows that the sentences are as obvious as they are meant to be. */
static void the_built_in_model_passes_in_both_precisions(void **state)
{
    (void)state;
    bool needs_f32 = true;
    assert_ok(self_check(&needs_f32, &(scrim_options){.model = "builtin", .threads = 1}, &err));
    assert_false(needs_f32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_built_in_model_passes_in_both_precisions)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
