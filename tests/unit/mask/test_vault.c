/* The vault's files, and what becomes of damaged ones. */
#include "fixture.h"

#include "mask/key.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const choices numbered = {0};
static const char *const files[] = {VAULT_FILE, VAULT_FILE "-wal", VAULT_FILE "-shm", KEY_FILE};

static bool is_in_a_file(str bytes)
{
    bool found = false;
    for (size_t i = 0; i < COUNT(files); i++) {
        str file = read_whole(in_home(files[i]));
        found |= memmem(file.ptr, file.len, bytes.ptr, bytes.len) != NULL;
    }
    return found;
}

static void assert_refused_untouched(const char *words)
{
    str before = read_whole(in_home(VAULT_FILE));
    assert_fails(scrim_vault_open(&vault, NULL, &err), SCRIM_ERR_VAULT, words);
    assert_null(vault);
    assert_true(str_equal(read_whole(in_home(VAULT_FILE)), before));
}

static void only_the_user_can_read_the_files(void **state)
{
    (void)state;
    mode_t old_mask = umask(0);
    close_vault();
    assert_int_equal(setenv("SCRIM_HOME", in_home("new"), 1), 0);
    reopen_vault();
    (void)masked("«Odile»", numbered);
    umask(old_mask);
    struct stat info;
    for (size_t i = 0; i < COUNT(files); i++) {
        assert_int_equal(stat(in_home(text_of("new/%s", files[i])), &info), 0);
        assert_int_equal(info.st_mode & 0777, 0600);
    }
    assert_int_equal(stat(in_home("new/" VAULT_FOLDER), &info), 0);
    assert_int_equal(info.st_mode & 0777, 0700);
}

static void no_file_holds_a_value_in_clear(void **state)
{
    (void)state;
    (void)masked("«Odile Varnek»", numbered);
    assert_true(is_in_a_file(STR("PERSON_1")));
    assert_false(is_in_a_file(STR("Varnek")));
}

static void names_keep_vaults_apart_and_are_checked(void **state)
{
    (void)state;
    (void)masked("«Odile»", numbered);
    close_vault();
    const char *bad_names[] = {"", "..", "../x", "a/b", ".hidden", "-x", "a b", "é", text_of("%065d", 0)};
    for (size_t i = 0; i < COUNT(bad_names); i++) {
        assert_fails(scrim_vault_open(&vault, bad_names[i], &err), SCRIM_ERR_ARGUMENT, "a vault's name");
    }
    assert_ok(scrim_vault_open(&vault, "Job_2.b-c", &err));
    assert_string_equal(restored("[PERSON_1]"), "[PERSON_1]");
}

static void forget_erases_entries_and_keeps_counting(void **state)
{
    (void)state;
    CLEANUP(buf_free) buf text = {0};
    for (int i = 0; i < 500; i++) {
        assert_ok(buf_printf(&text, &err, "«v%d» ", i));
    }
    (void)masked(text.ptr, numbered);
    reopen_vault();
    (void)masked("«Odile»", numbered);
    size_t n_forgotten;
    assert_ok(scrim_vault_forget(vault, &n_forgotten, &err));
    assert_int_equal(n_forgotten, 501);
    assert_false(is_in_a_file(STR("PERSON_")));
    assert_string_equal(restored("[PERSON_1]"), "[PERSON_1]");
    assert_string_equal(masked("«Odile»", numbered), "[PERSON_502]");
}

static scrim_status restore_elsewhere(void *context, const char *bytes, size_t len, scrim_error *error)
{
    (void)context;
    scrim_vault *writing = vault;
    assert_ok(scrim_vault_open(&vault, NULL, &err));
    const char *back = restored(text_of("%.*s", (int)len, bytes));
    close_vault();
    vault = writing;
    return error_set(error, SCRIM_ERR_IO, "saw %s", back);
}

static void values_are_committed_before_the_first_byte(void **state)
{
    (void)state;
    scrim_text *text;
    assert_ok(scrim_text_from_memory(&text, "Odile", 5, &err));
    scrim_finding name = {.end = 5};
    scrim_result result = {.findings = {.ptr = (char *)&name, .len = sizeof name}, .text_bytes = 5};
    scrim_writer out = {restore_elsewhere, NULL};
    assert_fails(scrim_mask(vault, out, text, &result, SCRIM_STYLE_NUMBERED, SCRIM_FORMAT_TEXT, &err), SCRIM_ERR_IO,
                 "saw Odile");
    scrim_text_close(text);
}

static void a_hash_that_is_taken_gives_way_to_the_next(void **state)
{
    (void)state;
    for (scrim_style style = SCRIM_STYLE_KEYED; style <= SCRIM_STYLE_UUID; style++) {
        const char *taken = masked("«Odile»", (choices){.style = style});
        run_sql("UPDATE entries SET lookup = randomblob(16)"); /* now it looks like another value's */
        const char *next = masked("«Odile»", (choices){.style = style});
        assert_string_not_equal(next, taken);
        assert_string_equal(masked("«Odile»", (choices){.style = style}), next);
    }
}

static void a_damaged_entry_stops_the_work_before_any_output(void **state)
{
    (void)state;
    static const char *const damages[] = {"x''", "randomblob(72)", "(SELECT sealed FROM entries WHERE rowid = 1)"};
    (void)masked("«Odile» «Tomas»", numbered);
    CLEANUP(buf_free) buf text = {0};
    assert_ok(buf_printf(&text, &err, "[PERSON_1]%200000s [PERSON_1] [PERSON_2]", ""));
    for (size_t i = 0; i < COUNT(damages); i++) {
        run_sql(text_of("UPDATE entries SET sealed = %s WHERE rowid = 2", damages[i]));
        buf out = {0};
        assert_fails(try_restore(&out, text.ptr, &err), SCRIM_ERR_VAULT, "is damaged");
        assert_fails(try_mask(&out, "«Renee» «Tomas»", numbered, &err), SCRIM_ERR_VAULT, "is damaged");
        assert_int_equal(out.len, 0);
    }
    assert_string_equal(restored("[PERSON_1] [PERSON_3]"), "Odile [PERSON_3]");
}

static void a_wrong_counter_overwrites_nothing(void **state)
{
    (void)state;
    (void)masked("«Odile»", numbered);
    buf out = {0};
    run_sql("DELETE FROM counters");
    assert_fails(try_mask(&out, "«Tomas»", numbered, &err), SCRIM_ERR_VAULT, "is damaged");
    run_sql("INSERT INTO counters VALUES (CAST('PERSON' AS BLOB), 999999999)");
    assert_fails(try_mask(&out, "«Tomas»", numbered, &err), SCRIM_ERR_LIMIT, "used up its numbers");
    assert_string_equal(restored("[PERSON_1]"), "Odile");
}

static void a_vault_that_is_cut_short_or_foreign_is_refused(void **state)
{
    (void)state;
    (void)masked("«Odile»", numbered);
    close_vault();
    str whole = read_whole(in_home(VAULT_FILE));
    const size_t lengths[] = {0, 1, 100, 4096, whole.len / 2, whole.len - 4096, whole.len - 1};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        write_whole(in_home(VAULT_FILE), str_slice(whole, 0, lengths[i]));
        assert_refused_untouched("vault.db is damaged; put back a copy");
    }
    write_whole(in_home(VAULT_FILE), whole);
    run_sql("PRAGMA application_id = 7");
    assert_refused_untouched("vault.db is damaged");
}

static void no_changed_byte_gives_a_wrong_value(void **state)
{
    (void)state;
    (void)masked("«Odile» «Tomas»", numbered);
    close_vault();
    str whole = read_whole(in_home(VAULT_FILE));
    char *bytes = (char *)whole.ptr;
    size_t n_refused = 0;
    for (size_t at = 0; at < whole.len; at++) {
        if (bytes[at] == 0 || at % 3 != 0) {
            continue;
        }
        bytes[at] ^= 3;
        write_whole(in_home(VAULT_FILE), whole);
        bytes[at] ^= 3;
        CLEANUP(buf_free) buf out = {0};
        if (scrim_vault_open(&vault, NULL, &err) != SCRIM_OK || try_restore(&out, "[PERSON_2]", &err) != SCRIM_OK) {
            n_refused++;
        } else {
            assert_str_equal(buf_view(&out), str_from(*reported() == '\0' ? "Tomas" : "[PERSON_2]"));
        }
        close_vault();
    }
    assert_true(n_refused > 0);
}

static void newer_formats_are_refused(void **state)
{
    (void)state;
    close_vault();
    run_sql("PRAGMA user_version = 2");
    assert_refused_untouched("vault.db has format 2, from a newer Scrim");
    write_whole(in_home(KEY_FILE), STR("scrim-key\x02 and whatever follows"));
    assert_refused_untouched("key has format 2, from a newer Scrim");
}

static void a_damaged_key_is_refused(void **state)
{
    (void)state;
    close_vault();
    str key = read_whole(in_home(KEY_FILE));
    const size_t lengths[] = {0, 10, key.len - 1, key.len + 1};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        write_whole(in_home(KEY_FILE), (str){key.ptr, lengths[i]});
        assert_refused_untouched("key is damaged; put back a copy");
    }
    ((char *)key.ptr)[20] ^= 1;
    write_whole(in_home(KEY_FILE), key);
    assert_refused_untouched("key is damaged");
}

static void a_missing_or_wrong_key_is_not_replaced(void **state)
{
    (void)state;
    close_vault();
    assert_int_equal(unlink(in_home(KEY_FILE)), 0);
    assert_refused_untouched("key is missing");
    assert_int_not_equal(access(in_home(KEY_FILE), F_OK), 0);
    assert_ok(scrim_vault_open(&vault, "other", &err));
    close_vault();
    write_whole(in_home(KEY_FILE), read_whole(in_home("vaults/other/key")));
    assert_refused_untouched("not the one that its vault was made with");
}

static void the_first_key_stands(void **state)
{
    (void)state;
    str first = read_whole(in_home(KEY_FILE));
    assert_ok(key_create(in_home(KEY_FILE), &err));
    assert_true(str_equal(read_whole(in_home(KEY_FILE)), first));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_HOME(only_the_user_can_read_the_files),
        IN_HOME(no_file_holds_a_value_in_clear),
        IN_HOME(names_keep_vaults_apart_and_are_checked),
        IN_HOME(forget_erases_entries_and_keeps_counting),
        IN_HOME(values_are_committed_before_the_first_byte),
        IN_HOME(a_hash_that_is_taken_gives_way_to_the_next),
        IN_HOME(a_damaged_entry_stops_the_work_before_any_output),
        IN_HOME(a_wrong_counter_overwrites_nothing),
        IN_HOME(a_vault_that_is_cut_short_or_foreign_is_refused),
        IN_HOME(no_changed_byte_gives_a_wrong_value),
        IN_HOME(newer_formats_are_refused),
        IN_HOME(a_damaged_key_is_refused),
        IN_HOME(a_missing_or_wrong_key_is_not_replaced),
        IN_HOME(the_first_key_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
