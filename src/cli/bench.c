/* scrim bench */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* The longest window that every model takes. */
enum { DEFAULT_TOKENS = 256 };

#ifdef __APPLE__
enum { MAXRSS_UNIT_BYTES = 1 };
#else
enum { MAXRSS_UNIT_BYTES = 1024 };
#endif

/* Linux's figure for this program alone, or 0 where there is none. */
static size_t high_water_bytes(void)
{
    const str label = STR("VmHWM:");
    FILE *status = fopen("/proc/self/status", "r");
    if (status == NULL) {
        return 0;
    }
    size_t kib = 0;
    char line[256];
    while (fgets(line, sizeof line, status) != NULL) {
        if (str_starts_with(str_from(line), label)) {
            kib = strtoul(line + label.len, NULL, 10);
        }
    }
    (void)fclose(status);
    return kib * 1024;
}

/* getrusage comes second because on Linux it also counts the program that ran before exec. */
static size_t peak_bytes(void)
{
    size_t peak = high_water_bytes();
    struct rusage usage;
    if (peak == 0 && getrusage(RUSAGE_SELF, &usage) == 0) {
        peak = (size_t)usage.ru_maxrss * MAXRSS_UNIT_BYTES;
    }
    return peak;
}

static scrim_status run_bench(cli *c, scrim_error *err)
{
    if (c->settings.detector.rules_only) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "bench times a model; leave out --rules-only");
    }
    size_t n_tokens = c->settings.tokens != 0 ? c->settings.tokens : DEFAULT_TOKENS;
    TRY(cli_open_detector(c, err));
    c->progress.activity = "Timing";
    scrim_speed speed;
    TRY(scrim_bench(c->detector, &speed, n_tokens, err));
    if (c->settings.json) {
        return buf_printf(&c->out, err,
                          "{\"tokens\":%zu,\"tokens_per_second\":%.2f,\"kernels\":\"%s\",\"threads\":%zu,"
                          "\"peak_bytes\":%zu}\n",
                          n_tokens, speed.tokens_per_second, speed.kernels, speed.threads, peak_bytes());
    }
    return buf_printf(&c->out, err,
                      "speed        %.1f tokens/s, on %zu tokens\n"
                      "kernels      %s\n"
                      "threads      %zu\n"
                      "peak memory  %.1f MB\n",
                      speed.tokens_per_second, n_tokens, speed.kernels, speed.threads, (double)peak_bytes() / 1e6);
}

static const cli_option bench_options[] = {
    {"tokens", OPTION_COUNT, SETS(tokens), "N", .help = "how many tokens, up to 4096 (default: 256)"},
    {"json", OPTION_SWITCH, SETS(json), .help = "write the figures as JSON"},
    {0},
};

const cli_command bench_command = {
    .name = "bench",
    .summary = "Measure the model's speed and memory on this machine",
    .details = "It times several passes over one window, and prints the median. More tokens than\n"
               "the built-in model's window holds are read in overlapping windows, as in a scan.",
    .example = "scrim bench --model pii-tracer --tokens 512",
    .options = {bench_options, detector_options},
    .run = run_bench,
};
