#include "model/remote/fleet.h"

#include "net/https.h"
#include "net/url.h"

enum { USUAL_TIMEOUT_SECONDS = 120, MAX_TIMEOUT_SECONDS = 24 * 60 * 60 };

static scrim_status add_server(fleet *f, str listed, bool allow_remote, scrim_error *err)
{
    if (f->n_servers == FLEET_MAX_SERVERS) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--model takes up to %d URLs", FLEET_MAX_SERVERS);
    }
    CLEANUP(buf_free) buf url = {0};
    str root;
    TRY(buf_printf(&url, err, "%.*s", (int)listed.len, listed.ptr));
    TRY(url_check_root(&root, url.ptr, "--model", err));
    model_server *s = &f->servers[f->n_servers++];
    s->max_calls = 1;
    TRY(buf_printf(&s->root, err, "%.*s", (int)root.len, root.ptr));
    url_target target;
    if (allow_remote || (url_find_target(&target, s->root.ptr) && target.is_this_machine)) {
        return SCRIM_OK;
    }
    return error_set(err, SCRIM_ERR_ARGUMENT,
                     "%.160s is not on loopback, and a model server reads all text unmasked; if you trust it and the "
                     "way there, add --allow-remote",
                     s->root.ptr);
}

static scrim_status add_servers(fleet *f, const char *list, bool allow_remote, scrim_error *err)
{
    for (;;) {
        list += strspn(list, " ");
        size_t len = strcspn(list, ",");
        TRY(add_server(f, (str){list, len}, allow_remote, err));
        if (list[len] == '\0') {
            return SCRIM_OK;
        }
        list += len + 1;
    }
}

scrim_status fleet_open(fleet *f, const scrim_options *options, scrim_error *err)
{
    if (options->model_timeout_seconds > MAX_TIMEOUT_SECONDS) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--model-timeout takes up to %d seconds", MAX_TIMEOUT_SECONDS);
    }
    f->timeout_seconds =
        options->model_timeout_seconds != 0 ? (long)options->model_timeout_seconds : USUAL_TIMEOUT_SECONDS;
    TRY(add_servers(f, options->model, options->allow_remote, err));
    f->multi = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? curl_multi_init() : NULL;
    if (f->multi == NULL) {
        return error_set(err, SCRIM_ERR_IO, "cannot start libcurl");
    }
    if (!https_add_header(&f->headers, "Content-Type: application/json") || !https_add_header(&f->headers, "Expect:")) {
        return error_no_memory(err);
    }
    return https_add_bearer(&f->headers, FLEET_KEY_VARIABLE, err);
}

void fleet_close(fleet *f)
{
    for (size_t i = 0; i < f->n_servers; i++) {
        buf_free(&f->servers[i].root);
        buf_free(&f->servers[i].model_name);
    }
    curl_slist_free_all(f->headers);
    if (f->multi != NULL) {
        curl_multi_cleanup(f->multi);
        curl_global_cleanup();
    }
}
