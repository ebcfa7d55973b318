/* scrim forget */
#include "cli/cli.h"

#include <stdio.h>

static scrim_status run_forget(cli *c, scrim_error *err)
{
    const char *name = c->settings.vault != NULL ? c->settings.vault : "default";
    size_t n_forgotten;
    TRY(scrim_vault_open(&c->vault, name, err));
    TRY(scrim_vault_forget(c->vault, &n_forgotten, err));
    char message[256];
    (void)snprintf(message, sizeof message, "forgot %zu value%s of the vault '%s'", n_forgotten,
                   n_forgotten == 1 ? "" : "s", name);
    terminal_say(message);
    return SCRIM_OK;
}

const cli_command forget_command = {
    .name = "forget",
    .summary = "Erase every value in a vault",
    .details = "Text that was masked with it can no longer be restored. Its numbers are never\n"
               "used again, so an old placeholder cannot turn into someone else.",
    .example = "scrim forget --vault tickets",
    .options = {vault_options},
    .run = run_forget,
};
