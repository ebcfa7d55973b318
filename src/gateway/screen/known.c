#include "gateway/screen/known.h"

#include "base/lock.h"
#include "base/utf8.h"
#include "detect/edges.h"
#include "gate/dump.h"

#include <sodium.h>

/* Of a text, for which the lock is held at a time: replies wait for it. */
enum { STRETCH_BYTES = 4096 };

typedef struct {
    mark about;
    time_t noted; /* by this process */
} entry;

void known_init(known *k, history *h)
{
    const digest nothing = {{0}};
    *k = (known){
        .lock = PTHREAD_MUTEX_INITIALIZER, .history = h, .hash_key = history_key(h, RECORD_KNOWN, nothing, nothing)};
}

void known_free(known *k)
{
    map_free(&k->index_of);
    buf_free(&k->entries);
    sodium_memzero(&k->hash_key, sizeof k->hash_key);
}

/* SipHash, since a search hashes several runs of bytes for each word. */
static digest hash_of(const known *k, str value)
{
    _Static_assert(sizeof(digest) == crypto_shorthash_siphashx24_BYTES, "a hash is a record's key");
    digest hash;
    (void)crypto_shorthash_siphashx24(hash.bytes, (const unsigned char *)value.ptr, value.len, k->hash_key.bytes);
    return hash;
}

static entry *find(const known *k, digest hash)
{
    size_t index;
    return map_get(&k->index_of, &index, digest_view(&hash)) ? &BUF_ITEMS(&k->entries, entry)[index] : NULL;
}

static scrim_status take_record(void *context, digest key, str body, scrim_error *err)
{
    known *k = context;
    entry e = {0};
    if (!marks_next(&e.about, &body) || e.about.found.end > REPEAT_MAX_BYTES) {
        return history_damaged(k->history, err);
    }
    if (find(k, key) != NULL) {
        return SCRIM_OK;
    }
    e.about.spelling = (str){0};
    k->has_length[e.about.found.end] = true;
    TRY(BUF_PUSH(&k->entries, e, err));
    return map_put(&k->index_of, digest_view(&key), BUF_COUNT(&k->entries, entry) - 1, err);
}

scrim_status known_refresh(known *k, scrim_error *err)
{
    HOLD(&k->lock);
    return history_each_known(k->history, &k->position, take_record, k, err);
}

static bool needs_noting(known *k, digest hash)
{
    HOLD(&k->lock);
    entry *e = find(k, hash);
    time_t now = time(NULL);
    bool is_fresh = e != NULL && e->noted > now - DAY_SECONDS;
    if (e != NULL && !is_fresh) {
        e->noted = now;
    }
    return !is_fresh;
}

scrim_status known_note(known *k, history_batch *b, str value, const mark *about, scrim_error *err)
{
    /* Most of a dump is the likes of /bin/bash, which are private only there. */
    if (about->tag == TAG_LITERAL || strcmp(about->found.kind, DUMP_KIND) == 0 ||
        !value_may_repeat(value, about->found.category)) {
        return SCRIM_OK;
    }
    digest hash = hash_of(k, value);
    if (!needs_noting(k, hash)) {
        return SCRIM_OK;
    }
    mark whole = {{.end = value.len, .kind = about->found.kind, .category = about->found.category, .score = 1},
                  .tag = about->tag};
    CLEANUP(buf_free) buf body = {0};
    TRY(marks_append(&body, &whole, err));
    return history_batch_add(b, RECORD_KNOWN, hash, (digest){0}, buf_view(&body), err);
}

bool known_describe(known *k, mark *out, str value)
{
    HOLD(&k->lock);
    const entry *e = find(k, hash_of(k, value));
    if (e != NULL) {
        *out = e->about;
    }
    return e != NULL;
}

/* Of the words that start in [start, end). */
static scrim_status search_stretch(known *k, buf *findings, str text, size_t start, size_t end, scrim_error *err)
{
    HOLD(&k->lock);
    if (k->entries.len == 0) {
        return SCRIM_OK;
    }
    size_t edges[STRETCH_BYTES + REPEAT_MAX_BYTES];
    size_t n_edges = 0;
    for (size_t at = start; at <= min_size(end - 1 + REPEAT_MAX_BYTES, text.len); at++) {
        if ((at == text.len || !utf8_is_continuation(text.ptr[at])) && is_word_edge(text, at)) {
            edges[n_edges++] = at;
        }
    }
    for (size_t i = 0; i < n_edges && edges[i] < end; i++) {
        /* No value starts with a blank. */
        if ((unsigned char)text.ptr[edges[i]] <= ' ') {
            continue;
        }
        const char *line_end = memchr(text.ptr + edges[i], '\n', min_size(REPEAT_MAX_BYTES, text.len - edges[i]));
        size_t reach = line_end != NULL ? (size_t)(line_end - text.ptr) : edges[i] + REPEAT_MAX_BYTES;
        for (size_t j = i + 1; j < n_edges && edges[j] <= reach; j++) {
            str words = str_slice(text, edges[i], edges[j]);
            const entry *e = k->has_length[words.len] ? find(k, hash_of(k, words)) : NULL;
            if (e != NULL) {
                scrim_finding f = e->about.found;
                f.start = edges[i];
                f.end = edges[j];
                f.source = SCRIM_FROM_REPEAT;
                TRY(BUF_PUSH(findings, f, err));
            }
        }
    }
    return SCRIM_OK;
}

scrim_status known_search(known *k, buf *findings, str text, scrim_error *err)
{
    for (size_t start = 0; start < text.len; start += STRETCH_BYTES) {
        TRY(search_stretch(k, findings, text, start, min_size(start + STRETCH_BYTES, text.len), err));
    }
    return SCRIM_OK;
}
