/* scrim gate */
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

static scrim_status run_gate(cli *c, scrim_error *err)
{
    TRY(mask_scan(c, err));
    gate_decision d;
    TRY(cli_decide(c, &d, c->text, c->result, err));
    if (d.action < ACTION_LOCAL) {
        return mask_write(c, err);
    }
    hold_back(c, d);
    return SCRIM_OK;
}

const cli_command gate_command = {
    .name = "gate",
    .summary = "Print the text that may leave this machine, or refuse it",
    .details = "It prints what `scrim mask` would, and exits 0. Or it prints nothing, and exits\n"
               "3 for text that is to stay local, or 4 for text that is rejected, such as a\n"
               "private key or a dump of the environment.",
    .example = "scrim gate build.log > safe.log",
    .options = {mask_options, vault_options, input_options, detector_options},
    .max_files = 1,
    .run = run_gate,
};
