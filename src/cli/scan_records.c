/* scrim scan --jsonl: records go to the detector in groups, so that short texts share its batches. */
#include "cli/scan.h"

#include "base/text.h"

enum { GROUP_RECORDS = 256, GROUP_BYTES = 256 << 10 };

typedef struct {
    record records[GROUP_RECORDS];
    scrim_text *texts[GROUP_RECORDS];
    scrim_result *results[GROUP_RECORDS];
    size_t count;
} group;

static void group_free(group *g)
{
    for (size_t i = 0; i < GROUP_RECORDS; i++) {
        scrim_result_free(g->results[i]);
        scrim_text_close(g->texts[i]);
        record_clear(&g->records[i]);
    }
}

static scrim_status group_fill(group *g, record_reader *reader, scrim_error *err)
{
    for (size_t start = reader->offset; g->count < GROUP_RECORDS && reader->offset - start < GROUP_BYTES; g->count++) {
        record *r = &g->records[g->count];
        bool has_ended;
        TRY(record_next(reader, r, &has_ended, err));
        if (has_ended) {
            break;
        }
        TRY(scrim_text_from_memory(&g->texts[g->count], r->text.ptr, r->text.len, err));
    }
    return SCRIM_OK;
}

static scrim_status scan_group(cli *c, const record_visitor *visitor, record_reader *reader, scrim_error *err)
{
    CLEANUP(group_free) group g = {0};
    c->progress.part_start = (double)reader->offset / (double)text_len(c->text);
    TRY(group_fill(&g, reader, err));
    c->progress.part_end = (double)reader->offset / (double)text_len(c->text);
    TRY(g.count > 0 ? scrim_scan_many(c->detector, g.results, g.texts, g.count, err) : SCRIM_OK);
    for (size_t i = 0; i < g.count; i++) {
        TRY(visitor->take(visitor->context, &g.records[i], g.texts[i], g.results[i], err));
    }
    return cli_flush(c, err);
}

/* A bad line is refused before the model loads, and not after an hour with half the results written. */
static scrim_status check_records(record_reader reader, const record_visitor *visitor, scrim_error *err)
{
    CLEANUP(record_clear) record r = {0};
    for (bool has_ended = false; !has_ended;) {
        TRY(record_next(&reader, &r, &has_ended, err));
        TRY(has_ended || visitor->check == NULL ? SCRIM_OK : visitor->check(visitor->context, &r, err));
    }
    return SCRIM_OK;
}

scrim_status scan_each_record(cli *c, const char *path, const record_visitor *visitor, scrim_error *err)
{
    record_reader reader = {.lines = c->text, .name = cli_input_name(path), .keeps_members = visitor->check != NULL};
    TRY(check_records(reader, visitor, err));
    TRY(cli_open_detector(c, err));
    while (reader.offset < text_len(c->text)) {
        TRY(scan_group(c, visitor, &reader, err));
    }
    return SCRIM_OK;
}

typedef struct {
    cli *c;
    size_t n_findings;
} writing;

static scrim_status write_result(void *context, const record *r, scrim_text *text, const scrim_result *result,
                                 scrim_error *err)
{
    writing *w = context;
    w->n_findings += scrim_result_count(result);
    return scan_write_result(w->c, buf_view(&r->label), text, result, err);
}

scrim_status scan_records(cli *c, size_t *n_findings, const char *path, scrim_error *err)
{
    writing w = {c, 0};
    TRY(scan_each_record(c, path, &(record_visitor){.take = write_result, .context = &w}, err));
    *n_findings += w.n_findings;
    return SCRIM_OK;
}
