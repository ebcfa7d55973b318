#include "unit.h"

#include "model/tensor.h"

#include <math.h>

static void halves_are_widened_exactly_from_any_alignment(void **state)
{
    (void)state;
    const uint16_t halves[] = {0x3C00, 0xC500, 0x0001, 0x7BFF, 0x7C00, 0x3F80};
    char bytes[sizeof halves + 1];
    memcpy(bytes + 1, halves, sizeof halves);
    float row[COUNT(halves)];
    tensor_row(row, (tensor){bytes + 1, TENSOR_F16, 1, COUNT(halves)}, 0);
    assert_true(row[0] == 1 && row[1] == -5 && row[2] == 0x1p-24F && row[3] == 65504 && !isfinite(row[4]));
    tensor_row(row, (tensor){bytes + 1, TENSOR_BF16, 3, 2}, 2);
    assert_true(row[0] == 0x1p121F && row[1] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(halves_are_widened_exactly_from_any_alignment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
