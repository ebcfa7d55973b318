/* scrim restore */
#include "cli/cli.h"

#include <stdio.h>

static void tell_of_unknown(const char *placeholder)
{
    char message[256];
    (void)snprintf(message, sizeof message, "%s is not in this vault, and was left as it is", placeholder);
    terminal_say(message);
}

/* Keeps it to be told after the text, where a terminal's reader sees it; or, without the memory for that, now. */
static void note_unknown(void *context, const char *placeholder)
{
    if (buf_append(context, (str){placeholder, strlen(placeholder) + 1}, NULL) != SCRIM_OK) {
        tell_of_unknown(placeholder);
    }
}

static scrim_status run_restore(cli *c, scrim_error *err)
{
    CLEANUP(buf_free) buf unknown = {0};
    TRY(cli_open_text(c, cli_path(c, 0), err));
    TRY(scrim_vault_open(&c->vault, c->settings.vault, err));
    TRY(scrim_restore(c->vault, cli_writer(c), (scrim_unknown){note_unknown, &unknown}, c->text, err));
    for (size_t at = 0; at < unknown.len; at += strlen(unknown.ptr + at) + 1) {
        tell_of_unknown(unknown.ptr + at);
    }
    return SCRIM_OK;
}

const cli_command restore_command = {
    .name = "restore",
    .summary = "Put the values back in place of their placeholders",
    .details = "A placeholder that the vault does not hold is left as it is, and named on\n"
               "standard error.",
    .example = "scrim restore reply.txt > restored.txt",
    .options = {vault_options, input_options},
    .max_files = 1,
    .run = run_restore,
};
