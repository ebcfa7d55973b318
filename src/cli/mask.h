/* The steps of `scrim mask`, between which `scrim gate` decides. */
#ifndef SCRIM_CLI_MASK_H
#define SCRIM_CLI_MASK_H

#include "cli/cli.h"

/* --style and --format. */
extern const cli_option mask_options[];

scrim_style mask_style(const cli *c);
scrim_format mask_format(const cli *c);

/* Opens the input and the vault, and sets c->result. */
MUST_USE scrim_status mask_scan(cli *c, scrim_error *err);

/* Makes the findings of c->result all that the policy does not pass. */
MUST_USE scrim_status mask_choose(cli *c, scrim_error *err);

/* Prints c->text with placeholders for them. */
MUST_USE scrim_status mask_write(cli *c, scrim_error *err);

#endif
