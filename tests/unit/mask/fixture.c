#include "fixture.h"

#include "base/file.h"

#include <fcntl.h>
#include <ftw.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

scrim_vault *vault;

static const char *home;
static buf kept; /* of buf */
static buf reports;

static char *keep(buf *b)
{
    assert_ok(buf_printf(b, &err, "%s", ""));
    assert_ok(BUF_PUSH(&kept, *b, &err));
    return b->ptr;
}

char *text_of(const char *format, ...)
{
    char line[1024];
    va_list args;
    va_start(args, format);
    int len = vsnprintf(line, sizeof line, format, args);
    va_end(args);
    assert_in_range(len, 0, sizeof line - 1);
    buf text = {0};
    assert_ok(buf_append(&text, str_from(line), &err));
    return keep(&text);
}

const char *in_home(const char *name)
{
    return text_of("%s/%s", home, name);
}

int make_home(void **state)
{
    (void)state;
    const char *temp = getenv("TMPDIR");
    home = mkdtemp(text_of("%s/scrim-test-XXXXXX", temp != NULL ? temp : "/tmp"));
    if (home == NULL || setenv("SCRIM_HOME", home, 1) != 0) {
        return -1;
    }
    reopen_vault();
    return 0;
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info;
    (void)type;
    (void)walk;
    return remove(path);
}

int remove_home(void **state)
{
    (void)state;
    close_vault();
    int failed = nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < BUF_COUNT(&kept, buf); i++) {
        buf_free(&BUF_ITEMS(&kept, buf)[i]);
    }
    buf_free(&kept);
    buf_free(&reports);
    return failed;
}

str read_whole(const char *path)
{
    CLEANUP(file_unmap) mapped_file file = {0};
    assert_ok(file_map(&file, path, &err));
    buf copy = {0};
    assert_ok(buf_append(&copy, file.bytes, &err));
    return (str){keep(&copy), file.bytes.len};
}

void write_whole(const char *path, str bytes)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_ok(file_write(fd, bytes, path, &err));
    close(fd);
}

void close_vault(void)
{
    scrim_vault_close(vault);
    vault = NULL;
}

void reopen_vault(void)
{
    close_vault();
    assert_ok(scrim_vault_open(&vault, NULL, &err));
}

void run_sql(const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(in_home(VAULT_FILE), &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

static scrim_status append_to(void *out, const char *bytes, size_t len, scrim_error *error)
{
    return buf_append(out, (str){bytes, len}, error);
}

scrim_writer writer_to(buf *out)
{
    return (scrim_writer){append_to, out};
}

static void close_text(scrim_text **text)
{
    scrim_text_close(*text);
}

static scrim_status unmark(buf *plain, buf *findings, str marked, scrim_category category, scrim_error *error)
{
    scrim_finding finding = {.category = category};
    while (marked.len > 0) {
        size_t step = STR("«").len;
        if (str_starts_with(marked, STR("«"))) {
            finding.start = plain->len;
        } else if (str_starts_with(marked, STR("»"))) {
            finding.end = plain->len;
            TRY(BUF_PUSH(findings, finding, error));
        } else {
            step = 1;
            TRY(buf_append(plain, str_slice(marked, 0, 1), error));
        }
        marked = str_slice(marked, step, marked.len);
    }
    return SCRIM_OK;
}

scrim_status try_mask(buf *out, const char *marked, choices how, scrim_error *error)
{
    CLEANUP(buf_free) buf plain = {0};
    CLEANUP(buf_free) buf findings = {0};
    TRY(unmark(&plain, &findings, str_from(marked), how.category, error));
    CLEANUP(close_text) scrim_text *text = NULL;
    TRY(scrim_text_from_memory(&text, plain.ptr, plain.len, error));
    scrim_result result = {.findings = findings, .text_bytes = plain.len};
    return scrim_mask(vault, writer_to(out), text, &result, how.style, how.format, error);
}

static void note_report(void *context, const char *name)
{
    assert_ok(buf_printf(context, &err, "%s ", name));
}

scrim_status try_restore(buf *out, const char *text, scrim_error *error)
{
    buf_free(&reports);
    CLEANUP(close_text) scrim_text *opened = NULL;
    TRY(scrim_text_from_memory(&opened, text, strlen(text), error));
    return scrim_restore(vault, writer_to(out), (scrim_unknown){note_report, &reports}, opened, error);
}

const char *reported(void)
{
    return buf_view(&reports).ptr;
}

const char *restored(const char *text)
{
    buf out = {0};
    assert_ok(try_restore(&out, text, &err));
    return keep(&out);
}

const char *masked(const char *marked, choices how)
{
    buf out = {0};
    assert_ok(try_mask(&out, marked, how, &err));
    const char *text = keep(&out);
    if (how.style != SCRIM_STYLE_REDACT) {
        CLEANUP(buf_free) buf plain = {0};
        CLEANUP(buf_free) buf findings = {0};
        assert_ok(unmark(&plain, &findings, str_from(marked), how.category, &err));
        assert_str_equal(str_from(restored(text)), buf_view(&plain));
        assert_string_equal(reported(), "");
    }
    return text;
}

void assert_examples(const example *examples, size_t n_examples, choices how)
{
    for (size_t i = 0; i < n_examples; i++) {
        run_sql("PRAGMA synchronous = OFF; DELETE FROM entries; DELETE FROM counters");
        assert_string_equal(masked(examples[i].marked, how), examples[i].expected);
    }
}
