/* What the tests of masking share: a vault in a temporary home, and texts whose findings are marked «like this». */
#ifndef SCRIM_TESTS_MASK_FIXTURE_H
#define SCRIM_TESTS_MASK_FIXTURE_H

#include "detect/result.h"
#include "unit.h"

/* Open from before a test until after it. */
extern scrim_vault *vault;

int make_home(void **state);
int remove_home(void **state);
#define IN_HOME(test) cmocka_unit_test_setup_teardown(test, make_home, remove_home)

/* The path of a file in the home. It and the strings below last until the test ends. */
const char *in_home(const char *name);
#define VAULT_FOLDER "vaults/default"
#define VAULT_FILE VAULT_FOLDER "/vault.db"
#define KEY_FILE VAULT_FOLDER "/key"

__attribute__((format(printf, 1, 2))) char *text_of(const char *format, ...);
str read_whole(const char *path);
void write_whole(const char *path, str bytes);

void close_vault(void);
void reopen_vault(void);

/* Runs SQL on the vault's file, behind Scrim's back. */
void run_sql(const char *sql);

scrim_writer writer_to(buf *out);

typedef struct {
    scrim_style style;
    scrim_format format;
    scrim_category category; /* of every finding */
} choices;

/* These assert nothing, so a child process may call them. */
scrim_status try_mask(buf *out, const char *marked, choices how, scrim_error *error);
scrim_status try_restore(buf *out, const char *text, scrim_error *error);

/* Also asserts that the result is restored to the text, if the style allows. */
const char *masked(const char *marked, choices how);
const char *restored(const char *text);

/* What the latest restore reported, each followed by a space. */
const char *reported(void);

typedef struct {
    const char *marked;
    const char *expected;
} example;

/* Masks each as in a new vault. */
void assert_examples(const example *examples, size_t n_examples, choices how);

#endif
