#include "unit.h"

#include "gateway/activity/recent.h"

static recent ring;

static int empty_ring(void **state)
{
    (void)state;
    recent_free(&ring);
    ring.last_id = ring.n_bytes = 0;
    return 0;
}

static void add(size_t n_body_bytes)
{
    sent_copy copy = {.is_kept = true};
    kind_count kind = {"email", SCRIM_EMAIL, ring.last_id + 1};
    assert_ok(buf_resize(&copy.body, n_body_bytes, 1, &err));
    assert_ok(recent_add(&ring, &(event){.kinds = &kind, .n_kinds = 1}, &copy, &err));
}

static void only_the_latest_events_are_kept(void **state)
{
    (void)state;
    assert_null(recent_find(&ring, 0));
    for (size_t i = 0; i < RECENT_MAX_EVENTS + 2; i++) {
        add(1);
    }
    assert_null(recent_find(&ring, 2));
    assert_null(recent_find(&ring, RECENT_MAX_EVENTS + 3));
    for (uint64_t id = 3; id <= RECENT_MAX_EVENTS + 2; id++) {
        assert_int_equal(recent_find(&ring, id)->event.id, id);
        assert_int_equal(recent_find(&ring, id)->event.kinds[0].count, id);
    }
}

static void old_texts_make_room_but_not_for_one_that_cannot_fit(void **state)
{
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        add(RECENT_MAX_BYTES / 2);
    }
    add(RECENT_MAX_BYTES + 1);
    for (uint64_t id = 1; id <= 4; id++) {
        assert_int_equal(recent_find(&ring, id)->copy.is_kept, id == 2 || id == 3);
    }
}

static scrim_status describe(void *out, const masked_text *t, scrim_error *error)
{
    return buf_printf(out, error, "%d %.*s %zu %zu;", (int)t->origin, (int)t->text.len, t->text.ptr, t->n_spans,
                      t->n_spans > 0 ? t->spans[0].end : 0);
}

static void each_text_comes_back_with_its_spans(void **state)
{
    (void)state;
    const masked_span spans[] = {{.end = 1}, {.end = 2}, {.end = 3}};
    const masked_text texts[] = {{ORIGIN_SYSTEM, STR("a"), NULL, 0},
                                 {ORIGIN_USER, STR("bc"), spans, 2},
                                 {ORIGIN_TOOL, STR("def"), spans + 2, 1}};
    CLEANUP(sent_copy_free) sent_copy copy = {0};
    CLEANUP(buf_free) buf seen = {0};
    for (size_t i = 0; i < COUNT(texts); i++) {
        assert_ok(sent_copy_add_text(&copy, &texts[i], &err));
    }
    assert_ok(sent_copy_each_text(&copy, describe, &seen, &err));
    assert_string_equal(seen.ptr, "0 a 0 0;1 bc 2 1;3 def 1 3;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(only_the_latest_events_are_kept, empty_ring),
        cmocka_unit_test_teardown(old_texts_make_room_but_not_for_one_that_cannot_fit, empty_ring),
        cmocka_unit_test(each_text_comes_back_with_its_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
