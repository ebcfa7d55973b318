#include "home.h"

#include <sqlite3.h>

static digest numbered(size_t n)
{
    return history_hash(past, (str){(const char *)&n, sizeof n});
}

static void put(size_t key, size_t stamp, str body)
{
    CLEANUP(history_batch_free) history_batch b = {0};
    assert_ok(history_batch_add(&b, RECORD_SENT, numbered(key), numbered(stamp), body, &err));
    assert_ok(history_commit(past, &b, &err));
}

static bool holds(size_t key, str body)
{
    CLEANUP(record_free) record r = {0};
    assert_ok(history_get(past, &r, numbered(key), &err));
    return r.found && str_equal(buf_view(&r.body), body);
}

static void make_older(int n_days)
{
    CLEANUP(buf_free) buf sql = {0};
    sqlite3 *db;
    assert_ok(buf_printf(&sql, &err, "UPDATE records SET used = used - %d", n_days * DAY_SECONDS));
    assert_int_equal(sqlite3_open("gateway/history.db", &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql.ptr, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

static void the_first_record_stands_until_the_stamp_changes(void **state)
{
    (void)state;
    put(1, 7, STR(""));
    put(1, 7, STR("second"));
    assert_true(holds(1, STR("")));
    put(1, 8, STR("third"));
    history_close(past);
    assert_ok(history_open(&past, &err));
    assert_true(holds(1, STR("third")));
}

static void a_record_lasts_thirty_days_from_its_last_use(void **state)
{
    (void)state;
    put(1, 0, STR("used"));
    put(2, 0, STR("unused"));
    make_older(29);
    assert_ok(history_prune(past, time(NULL), HISTORY_MAX_BYTES, &err));
    assert_true(holds(1, STR("used")));
    assert_ok(history_commit(past, &(history_batch){0}, &err));
    make_older(2);
    assert_ok(history_prune(past, time(NULL), HISTORY_MAX_BYTES, &err));
    assert_true(holds(1, STR("used")));
    assert_false(holds(2, STR("unused")));
}

static void the_oldest_records_go_when_it_is_full(void **state)
{
    (void)state;
    static const char bytes[10000];
    str body = {bytes, sizeof bytes};
    for (size_t i = 0; i < 100; i++) {
        put(i, 0, body);
    }
    assert_ok(history_prune(past, time(NULL), 50 * sizeof bytes, &err));
    assert_false(holds(49, body));
    assert_true(holds(75, body));
    assert_ok(history_prune(past, time(NULL), 1, &err));
    assert_false(holds(99, body));
}

static void keys_differ_by_type_scope_and_subject(void **state)
{
    (void)state;
    const digest keys[] = {history_key(past, RECORD_SENT, numbered(1), numbered(2)),
                           history_key(past, RECORD_ECHOED, numbered(1), numbered(2)),
                           history_key(past, RECORD_SENT, numbered(3), numbered(2)),
                           history_key(past, RECORD_SENT, numbered(1), numbered(3))};
    for (size_t i = 1; i < COUNT(keys); i++) {
        assert_memory_not_equal(&keys[0], &keys[i], sizeof *keys);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        home_test(the_first_record_stands_until_the_stamp_changes),
        home_test(a_record_lasts_thirty_days_from_its_last_use),
        home_test(the_oldest_records_go_when_it_is_full),
        home_test(keys_differ_by_type_scope_and_subject),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
