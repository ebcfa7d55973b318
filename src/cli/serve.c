/* scrim serve */
#include "cli/gateway.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    DEFAULT_PORT = 8002,
    /* A connection holds its own socket, one upstream, and two pairs within libcurl. */
    WANTED_FILES = 8 * SERVER_MAX_CONNECTIONS,
};

static const struct {
    const char *variable;
    const char *path;
    const char *clients;
} base_urls[] = {
    {"ANTHROPIC_BASE_URL", "", "Claude Code, Anthropic's SDKs"},
    {"OPENAI_BASE_URL", "/v1", "OpenAI's SDKs"},
    {"OPENAI_API_BASE", "/v1", "aider"},
    {"GOOGLE_GEMINI_BASE_URL", "", "Google's SDKs"},
};

static scrim_status read_port(uint16_t *out, const char *given, scrim_error *err)
{
    unsigned long port = given != NULL ? strtoul(given, NULL, 10) : DEFAULT_PORT;
    if (given != NULL && (given[strspn(given, "0123456789")] != '\0' || port > UINT16_MAX)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--port takes a whole number from 0 to %d, not '%s'", UINT16_MAX,
                         given);
    }
    *out = (uint16_t)port;
    return SCRIM_OK;
}

/* With fewer, a call past the limit fails by itself. */
static void allow_more_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < WANTED_FILES) {
        files.rlim_cur = files.rlim_max < WANTED_FILES ? files.rlim_max : WANTED_FILES;
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
}

static void report(void *context, const char *message)
{
    (void)context;
    terminal_say(message);
}

/* In one write, so that no report lands in the middle. */
static scrim_status announce(const server *s, const char *bind, scrim_error *err)
{
    const char *root = server_root(s);
    const char *quote = strchr(root, '[') != NULL ? "'" : "";
    CLEANUP(buf_free) buf text = {0};
    TRY(buf_printf(&text, err, "scrim: listening on %s\n", root));
    if (server_is_exposed(s)) {
        TRY(buf_printf(&text, err,
                       "scrim: warning: other machines can connect to %s, with no encryption.\n"
                       "Every route but /v1/scoring and /health needs the header X-Scrim-Token,\n"
                       "with what the file `token` in Scrim's state folder holds.\n",
                       bind));
    }
    TRY(buf_printf(&text, err, "\nPoint a client here:\n"));
    for (size_t i = 0; i < COUNT(base_urls); i++) {
        TRY(buf_printf(&text, err, "  # %s\n  export %s=%s%s%s%s\n", base_urls[i].clients, base_urls[i].variable, quote,
                       root, base_urls[i].path, quote));
    }
    const char *host = root + strlen("http://");
    TRY(buf_printf(&text, err,
                   "  # any client behind a proxy, which would otherwise see the text in clear\n"
                   "  export NO_PROXY=\"%.*s,$NO_PROXY\"; export no_proxy=\"$NO_PROXY,$no_proxy\"\n\n"
                   "Codex ignores these, and an agent's own settings can override them:\n"
                   "`scrim run -- COMMAND` sees to both.\n\n"
                   "`scrim console` shows what leaves, and asks you when Scrim is unsure.\n"
                   "Ctrl-C stops the gateway.\n",
                   (int)(strrchr(host, ':') - host - 2 * strlen(quote)), host + strlen(quote)));
    (void)fputs(text.ptr, stderr);
    return SCRIM_OK;
}

static sigset_t stop_signals(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    /* Unless it runs under nohup. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {
        sigaddset(&set, SIGHUP);
    }
    return set;
}

static scrim_status run_serve(cli *c, scrim_error *err)
{
    server_options options = {.bind = c->settings.bind, .report = report};
    TRY(read_port(&options.port, c->settings.port, err));
    TRY(cli_load_config(c, err));
    allow_more_files();
    /* Before any thread starts, since each inherits the mask. */
    sigset_t stops = stop_signals();
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    CLEANUP(gateway_stop) gateway g = {0};
    TRY(gateway_start(&g, c, options, err));
    TRY(announce(g.server, options.bind, err));
    int caught;
    sigwait(&stops, &caught);
    gateway_sum_up(&g);
    (void)fprintf(stderr, "scrim: the model read %zu bytes of new text\n", screen_count(g.screen).n_scanned_bytes);
    return SCRIM_OK;
}

static const cli_option serve_options[] = {
    {"port", OPTION_TEXT, SETS(port), "N", .help = "listen on this port (default: 8002), or 0 for any"},
    {"bind", OPTION_TEXT, SETS(bind), "ADDRESS", .help = "listen on this address (default: 127.0.0.1)"},
    {0},
};

const cli_command serve_command = {
    .name = "serve",
    .summary = "Run a gateway that masks requests to cloud models",
    .details = "It speaks the APIs of OpenAI, Anthropic and Gemini, sends each request on with\n"
               "placeholders for its values, and puts them back in the reply.",
    .example = "scrim serve --local http://127.0.0.1:11434 --local-model qwen3",
    .options = {serve_options, gateway_options, detector_options},
    .run = run_serve,
};
