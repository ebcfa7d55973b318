/* The vault under other processes: many at once, and ones whose writes fail. */
#include "fixture.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N_PROCESSES = 12, N_ROUNDS = 5, CHILD_DONE = 0, CHILD_REFUSED = 2, CHILD_WRONG = 3 };

static const choices numbered = {0};

static int wait_for(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static const char *values_of(int process, int round)
{
    return text_of("«all %d» «own %d %d» ", round, process, round);
}

static scrim_status mask_rounds(int process, const char *vault_name, scrim_error *error)
{
    CLEANUP(buf_free) buf out = {0};
    for (int round = 0; round < N_ROUNDS; round++) {
        TRY(scrim_vault_open(&vault, vault_name, error));
        TRY(try_mask(&out, values_of(process, round), numbered, error));
        close_vault();
    }
    write_whole(in_home(text_of("out-%d", process)), buf_view(&out));
    return SCRIM_OK;
}

static void race(const char *vault_name)
{
    int gate[2];
    assert_int_equal(pipe(gate), 0);
    pid_t children[N_PROCESSES];
    for (int i = 0; i < N_PROCESSES; i++) {
        children[i] = fork();
        if (children[i] == 0) {
            char nothing;
            close(gate[1]);
            bool done = read(gate[0], &nothing, 1) == 0 && mask_rounds(i, vault_name, &err) == SCRIM_OK;
            (void)fputs(done ? "" : err.message, stderr);
            _exit(done ? CHILD_DONE : CHILD_WRONG);
        }
    }
    close(gate[0]);
    close(gate[1]);
    int n_done = 0;
    for (int i = 0; i < N_PROCESSES; i++) {
        n_done += wait_for(children[i]) == CHILD_DONE;
    }
    assert_int_equal(n_done, N_PROCESSES);
}

static void many_first_runs_at_once_agree(void **state)
{
    (void)state;
    close_vault();
    race("new");
    assert_ok(scrim_vault_open(&vault, "new", &err));
    for (int process = 0; process < N_PROCESSES; process++) {
        const char *again = "";
        for (int round = 0; round < N_ROUNDS; round++) {
            again = text_of("%s%s", again, masked(values_of(process, round), numbered));
        }
        assert_str_equal(read_whole(in_home(text_of("out-%d", process))), str_from(again));
    }
    assert_string_equal(masked("«next»", numbered), text_of("[PERSON_%d]", (N_PROCESSES + 1) * N_ROUNDS + 1));
}

/* Masks in a child whose files cannot grow past `limit_bytes`. There a write fails, or if `dies`, ends the process. */
static int mask_under_limit(const char *vault_name, const char *marked, rlim_t limit_bytes, bool dies)
{
    pid_t child = fork();
    if (child != 0) {
        return wait_for(child);
    }
    (void)signal(SIGXFSZ, dies ? SIG_DFL : SIG_IGN);
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){limit_bytes, limit_bytes});
    buf out = {0};
    bool done =
        scrim_vault_open(&vault, vault_name, &err) == SCRIM_OK && try_mask(&out, marked, numbered, &err) == SCRIM_OK;
    close_vault();
    bool is_clear = out.len == 0 && err.status == SCRIM_ERR_IO && strstr(err.message, "free some space") != NULL;
    _exit(done ? CHILD_DONE : is_clear ? CHILD_REFUSED : CHILD_WRONG);
}

static void sweep_existing_vault(bool dies)
{
    enum { N_VALUES = 400 };
    CLEANUP(buf_free) buf marked = {0};
    for (int i = 0; i < N_VALUES; i++) {
        assert_ok(buf_printf(&marked, &err, "«v%d» ", i));
    }
    CLEANUP(buf_free) buf earlier = {0};
    for (int i = 0; i < N_VALUES; i++) {
        assert_ok(buf_printf(&earlier, &err, "«old%d» ", i));
    }
    (void)masked(earlier.ptr, numbered);
    const char *probe = text_of("[PERSON_1] [PERSON_%d] [PERSON_%d]", N_VALUES + 1, 2 * N_VALUES);
    const char *with_all = text_of("old0 v0 v%d", N_VALUES - 1);
    const char *with_none = text_of("old0 [PERSON_%d] [PERSON_%d]", N_VALUES + 1, 2 * N_VALUES);
    close_vault();
    str start = read_whole(in_home(VAULT_FILE));
    int n_failed = 0;
    int n_done = 0;
    /* It goes on past the first success, where the log is written and moving it into the vault fails. */
    for (rlim_t limit_bytes = 0; limit_bytes < 2 * start.len; limit_bytes += 5000) {
        write_whole(in_home(VAULT_FILE), start);
        int outcome = mask_under_limit(NULL, marked.ptr, limit_bytes, dies);
        assert_true(outcome == CHILD_DONE || outcome == (dies ? -SIGXFSZ : CHILD_REFUSED));
        reopen_vault();
        const char *back = restored(probe);
        bool has_all = outcome == CHILD_DONE || (dies && strcmp(back, with_all) == 0);
        assert_string_equal(back, has_all ? with_all : with_none);
        close_vault();
        n_done += has_all;
        n_failed += !has_all;
    }
    assert_true(n_done > 0 && n_failed > 0);
}

static void a_full_disk_stores_all_or_nothing(void **state)
{
    (void)state;
    sweep_existing_vault(false);
}

static void a_process_that_dies_writing_stores_all_or_nothing(void **state)
{
    (void)state;
    sweep_existing_vault(true);
}

static void a_first_run_on_a_full_disk_can_be_repeated(void **state)
{
    (void)state;
    close_vault();
    int outcome = CHILD_REFUSED;
    for (rlim_t limit_bytes = 20; outcome == CHILD_REFUSED; limit_bytes += 3000) {
        const char *name = text_of("limit-%d", (int)limit_bytes);
        outcome = mask_under_limit(name, "«Odile»", limit_bytes, false);
        assert_ok(scrim_vault_open(&vault, name, &err));
        assert_string_equal(masked("«Tomas»", numbered), outcome == CHILD_DONE ? "[PERSON_2]" : "[PERSON_1]");
        close_vault();
    }
    assert_int_equal(outcome, CHILD_DONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_HOME(many_first_runs_at_once_agree),
        IN_HOME(a_full_disk_stores_all_or_nothing),
        IN_HOME(a_process_that_dies_writing_stores_all_or_nothing),
        IN_HOME(a_first_run_on_a_full_disk_can_be_repeated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
