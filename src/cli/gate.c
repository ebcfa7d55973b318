/* scrim gate */
#include "cli/ask/ask.h"
#include "cli/mask.h"

#include <stdio.h>

enum { EXIT_LOCAL = 3, EXIT_REJECT = 4 };

static void hold_back(cli *c, gate_decision d)
{
    char message[512];
    if (d.action == ACTION_LOCAL) {
        (void)snprintf(message, sizeof message, "kept local because %s%s%s%s; give the text only to your local model",
                       d.reason, d.kind != NULL ? " (" : "", d.kind != NULL ? d.kind : "", d.kind != NULL ? ")" : "");
    } else {
        (void)snprintf(message, sizeof message,
                       "rejected because %s (%s); take that out, run `scrim mask` instead, or set `%s = mask` under "
                       "[actions] in config.ini",
                       d.reason, d.kind, d.kind);
    }
    progress_erase(&c->progress);
    terminal_say(message);
    c->exit_code = d.action == ACTION_LOCAL ? EXIT_LOCAL : EXIT_REJECT;
}

static bool should_ask(const cli *c)
{
    bool is_unsure = false;
    for (size_t i = 0; i < scrim_result_count(c->result) && !is_unsure; i++) {
        is_unsure = gate_action_for(&c->config.policy, scrim_result_finding(c->result, i)) == ACTION_ASK;
    }
    return is_unsure && !c->settings.no_ask && !c->config.unattended;
}

static const struct {
    const char *message;
    int exit_code;
} endings[] = {
    [ASK_NOBODY] = {NULL, 0},
    [ASK_APPROVED] = {NULL, 0},
    [ASK_TIMED_OUT] = {"nobody answered in time, so the unsure spans are masked", 0},
    [ASK_KEPT_LOCAL] = {"kept local, as you chose; give the text only to your local model", EXIT_LOCAL},
    [ASK_CANCELLED] = {"cancelled; nothing was printed", EXIT_REJECT},
};

static scrim_status run_gate(cli *c, scrim_error *err)
{
    TRY(mask_scan(c, err));
    gate_decision d;
    TRY(cli_decide(c, &d, c->text, c->result, err));
    if (!judge_lets_leave(d)) {
        hold_back(c, d);
        return SCRIM_OK;
    }
    TRY(mask_choose(c, err));
    ask_outcome outcome = ASK_NOBODY;
    TRY(should_ask(c) ? ask_user(c, &outcome, err) : SCRIM_OK);
    if (endings[outcome].message != NULL) {
        terminal_say(endings[outcome].message);
    }
    c->exit_code = endings[outcome].exit_code;
    return c->exit_code == 0 ? mask_write(c, err) : SCRIM_OK;
}

static const cli_option gate_options[] = {
    {"no-ask", OPTION_SWITCH, SETS(no_ask), .help = "mask what the model is unsure of, without asking"},
    {0},
};

const cli_command gate_command = {
    .name = "gate",
    .summary = "Print the text that may leave this machine, or refuse it",
    .details = "It prints what `scrim mask` would, and exits 0. Or it prints nothing, and exits\n"
               "3 for text that is to stay local, or 4 for text that is rejected, such as a\n"
               "private key or a dump of the environment. Where the model is unsure, it first\n"
               "asks you on the terminal, also from within a pipe.",
    .example = "scrim gate build.log > safe.log",
    .options = {gate_options, mask_options, vault_options, input_options, detector_options},
    .max_files = 1,
    .run = run_gate,
};
