#include "pull/hub.h"

#include "net/https.h"

#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>

enum { MAX_REDIRECTS = 10, MAX_FRUITLESS_TRIES = 4, PAUSE_MILLISECONDS = 125, SILENCE_SECONDS = 60 };
enum { MAX_DROPPED_BYTES = 1 << 20 };

/* One call of hub_get. */
typedef struct {
    hub *hub;
    const char *path;
    hub_sink sink;
    bool has_begun; /* the body of the reply in hand */
    size_t n_dropped;
    bool may_retry;
    scrim_status sink_status;
    scrim_error *err;
} transfer;

static bool is_web_address(const char *url)
{
    return str_starts_with(str_from(url), STR("https://")) || str_starts_with(str_from(url), STR("http://"));
}

static scrim_status read_endpoint(hub *h, scrim_error *err)
{
    str root = https_variable("HF_ENDPOINT");
    h->noun = root.len > 0 ? "the hub at HF_ENDPOINT" : "Hugging Face";
    root = root.len > 0 ? root : STR("https://huggingface.co");
    TRY(buf_printf(&h->endpoint, err, "%.*s%s", (int)root.len, root.ptr, root.ptr[root.len - 1] == '/' ? "" : "/"));
    return is_web_address(h->endpoint.ptr)
               ? SCRIM_OK
               : error_set(err, SCRIM_ERR_ARGUMENT, "HF_ENDPOINT must start with https:// or http://");
}

static long status_of(const transfer *t)
{
    long status = 0;
    curl_easy_getinfo(t->hub->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static scrim_status pass_on(transfer *t, str bytes)
{
    hub_sink *sink = &t->sink;
    /* A server may answer a request for the rest with the whole. */
    if (!t->has_begun && status_of(t) == 200) {
        sink->n_held = 0;
    }
    t->has_begun = true;
    if (bytes.len > sink->most_bytes - sink->n_held) {
        return error_set(t->err, SCRIM_ERR_LIMIT, "%s sent more than the %" PRIu64 " bytes expected for %s",
                         t->hub->noun, sink->most_bytes, t->path);
    }
    TRY(sink->write(sink->context, sink->n_held, bytes, t->err));
    sink->n_held += bytes.len;
    return SCRIM_OK;
}

/* The body of a redirect or a refusal is dropped. libcurl tells where a redirect leads only after its end. */
static size_t on_body(char *bytes, size_t one, size_t len, void *context)
{
    transfer *t = context;
    if (status_of(t) != 200 && status_of(t) != 206) {
        t->n_dropped += len;
        return t->n_dropped <= MAX_DROPPED_BYTES ? len : 0;
    }
    t->sink_status = pass_on(t, (str){bytes, one * len});
    return t->sink_status == SCRIM_OK ? len : 0;
}

scrim_status hub_open(hub *h, scrim_error *err)
{
    TRY(read_endpoint(h, err));
    TRY(https_add_bearer(&h->authorization, "HF_TOKEN", err));
    h->easy = curl_easy_init();
    if (h->easy == NULL) {
        return error_set(err, SCRIM_ERR_IO, "cannot start libcurl");
    }
    https_prepare(h->easy, SILENCE_SECONDS);
    curl_easy_setopt(h->easy, CURLOPT_USERAGENT, "scrim/" SCRIM_VERSION);
    curl_easy_setopt(h->easy, CURLOPT_WRITEFUNCTION, on_body);
    return SCRIM_OK;
}

void hub_close(hub *h)
{
    curl_easy_cleanup(h->easy);
    curl_slist_free_all(h->authorization);
    buf_free(&h->endpoint);
}

static scrim_status unreachable(transfer *t, CURLcode code)
{
    bool distrusted = https_is_distrusted(code);
    t->may_retry = !distrusted;
    const char *cure = distrusted           ? HTTPS_TRUST_CURE
                       : t->sink.n_held > 0 ? "run `scrim pull` again to resume"
                                            : "check the network, and https_proxy if you need one";
    return error_set(t->err, SCRIM_ERR_IO, "cannot get %s from %s: %s; %s", t->path, t->hub->noun,
                     curl_easy_strerror(code), cure);
}

static scrim_status refused(transfer *t, long status)
{
    t->may_retry = status == 408 || status == 429 || status >= 500;
    const char *cure = t->may_retry ? "try again later" : "check the name and the revision";
    if (status == 401 || status == 403) {
        cure = t->hub->authorization != NULL ? "check the name, and that HF_TOKEN may read it"
                                             : "if the repository exists and is private or gated, set HF_TOKEN";
    }
    return error_set(t->err, SCRIM_ERR_IO, "%s answered %ld for %s; %s", t->hub->noun, status, t->path, cure);
}

/* Leaves the next address in `url` after a redirect, and empties it after the body's end. Redirects are followed here
 * because libcurl's rule for passing a token on has changed between its versions. */
static scrim_status request(transfer *t, buf *url)
{
    const hub *h = t->hub;
    char range[32];
    (void)snprintf(range, sizeof range, "%" PRIu64 "-", t->sink.n_held);
    bool is_hub = str_starts_with(buf_view(url), buf_view(&h->endpoint));
    curl_easy_setopt(h->easy, CURLOPT_HTTPHEADER, is_hub ? h->authorization : NULL);
    curl_easy_setopt(h->easy, CURLOPT_WRITEDATA, t);
    if (curl_easy_setopt(h->easy, CURLOPT_URL, url->ptr) != CURLE_OK ||
        curl_easy_setopt(h->easy, CURLOPT_RANGE, t->sink.n_held > 0 ? range : NULL) != CURLE_OK) {
        return error_no_memory(t->err);
    }
    t->has_begun = false;
    t->n_dropped = 0;
    CURLcode code = curl_easy_perform(h->easy);
    TRY(t->sink_status);
    if (code != CURLE_OK && code != CURLE_WRITE_ERROR) {
        return unreachable(t, code);
    }
    url->len = 0;
    long status = status_of(t);
    if (status == 200 || status == 206) {
        return SCRIM_OK;
    }
    const char *next = NULL;
    curl_easy_getinfo(h->easy, CURLINFO_REDIRECT_URL, &next);
    return next != NULL ? buf_printf(url, t->err, "%s", next) : refused(t, status);
}

static scrim_status follow(transfer *t)
{
    const hub *h = t->hub;
    CLEANUP(buf_free) buf url = {0};
    TRY(buf_printf(&url, t->err, "%s%s", h->endpoint.ptr, t->path));
    bool needs_tls = str_starts_with(buf_view(&url), STR("https:"));
    for (int hop = 0; url.len > 0; hop++) {
        if (hop > MAX_REDIRECTS || !is_web_address(url.ptr) ||
            (needs_tls && !str_starts_with(buf_view(&url), STR("https:")))) {
            return error_set(t->err, SCRIM_ERR_IO, "%s redirects %s without end, or to an unsafe address", h->noun,
                             t->path);
        }
        TRY(request(t, &url));
    }
    return SCRIM_OK;
}

scrim_status hub_get(hub *h, const char *path, hub_sink sink, scrim_error *err)
{
    transfer t = {.hub = h, .path = path, .sink = sink, .err = err};
    uint64_t most_held = sink.n_held;
    for (int n_fruitless = 0;;) {
        t.may_retry = false;
        scrim_status status = follow(&t);
        n_fruitless = t.sink.n_held > most_held ? 0 : n_fruitless + 1;
        most_held = max_size(most_held, t.sink.n_held);
        if (status == SCRIM_OK || !t.may_retry || n_fruitless == MAX_FRUITLESS_TRIES) {
            return status;
        }
        (void)poll(NULL, 0, PAUSE_MILLISECONDS << n_fruitless);
    }
}
