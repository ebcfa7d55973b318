/* What `serve` and `run` share: a running gateway. */
#ifndef SCRIM_CLI_GATEWAY_H
#define SCRIM_CLI_GATEWAY_H

#include "cli/cli.h"
#include "gateway/server.h"

/* --upstream, --local, --local-model, --style and --vault. */
extern const cli_option gateway_options[];

typedef struct {
    screen *screen;
    activity *activity;
    server *server;
} gateway;

/* Starts one on c->config, which must be loaded, with the flags laid over it. It takes `bind`, `port` and `report` from
 * `options`. From then on the process leaves no core dump. Stop it also after a failure. */
MUST_USE scrim_status gateway_start(gateway *g, cli *c, server_options options, scrim_error *err);

/* Tells on standard error, in a line or two, what the gateway did. */
void gateway_sum_up(gateway *g);

void gateway_stop(gateway *g);

#endif
