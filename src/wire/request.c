#include "wire/request.h"

#include "wire/dialect.h"
#include "json/escape.h"

#include <stdlib.h>

_Static_assert((int)REQUEST_MAX_DEPTH == (int)TREE_MAX_DEPTH, "the scanner enforces the limit");

struct request {
    const dialect *dialect;
    bool has_prompt;
    tree tree;
    map encrypted;
    listing listing; /* whose layer 0 is the body */
    edits edits;
};

static scrim_status read_body(request *req, const route *r, str body, scrim_error *err)
{
    size_t root;
    if (body.len > REQUEST_MAX_BYTES) {
        return error_set(err, SCRIM_ERR_LIMIT, "the request body is over its limit of %d MiB", REQUEST_MAX_BYTES >> 20);
    }
    TRY(layers_add_root(&req->listing.layers, &root, body, err));
    if (!r->has_body && body.len == 0) {
        return SCRIM_OK;
    }
    TRY(tree_scan(&req->tree, body, "the request body", err));
    if (!node_is(tree_root(&req->tree), NODE_OBJECT)) {
        return error_set(err, SCRIM_ERR_TEXT, "the request body is not a JSON object");
    }
    field row = {.kind = FIELD_OBJECT, .inside = req->dialect->request};
    return listing_walk(&req->listing, (scope){.origin = ORIGIN_SIDE}, &row, NULL, tree_root(&req->tree), err);
}

scrim_status request_read(request **out, const route *r, str body, scrim_error *err)
{
    *out = NULL;
    request *req = calloc(1, sizeof *req);
    if (req == NULL) {
        return error_no_memory(err);
    }
    req->dialect = r->dialect;
    req->has_prompt = r->has_body;
    req->listing.takes_snake_case = r->dialect->takes_snake_case;
    req->listing.encrypted = &req->encrypted;
    req->listing.encrypted_found = &req->encrypted;
    scrim_status status = read_body(req, r, body, err);
    if (status != SCRIM_OK) {
        request_close(req);
        return status;
    }
    *out = req;
    return SCRIM_OK;
}

void request_close(request *req)
{
    if (req != NULL) {
        tree_free(&req->tree);
        map_free(&req->encrypted);
        listing_free(&req->listing);
        edits_free(&req->edits);
        free(req);
    }
}

const map *request_encrypted(const request *req)
{
    return &req->encrypted;
}

const dialect *request_dialect(const request *req)
{
    return req->dialect;
}

scrim_status request_add_side(request *req, size_t *out, str value, scrim_error *err)
{
    layers *ls = &req->listing.layers;
    size_t layer;
    TRY(layers_add_copy(ls, out, value, err));
    TRY(layers_add(ls, &layer, *out, LAYER_BYTES, layers_text(ls, *out), err));
    return listing_add_layer(&req->listing, (scope){.layer = *out, .origin = ORIGIN_SIDE}, layer, err);
}

const request_text *request_texts(const request *req, size_t *count)
{
    *count = BUF_COUNT(&req->listing.texts, request_text);
    return BUF_ITEMS(&req->listing.texts, const request_text);
}

const request_unread *request_unreads(const request *req, size_t *count)
{
    *count = BUF_COUNT(&req->listing.unreads, request_unread);
    return BUF_ITEMS(&req->listing.unreads, const request_unread);
}

scrim_status request_edit(request *req, size_t text, size_t start, size_t end, str replacement, scrim_error *err)
{
    size_t n_texts;
    const request_text *texts = request_texts(req, &n_texts);
    if (text >= n_texts || start > end || end > texts[text].text.len) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "an edit lies outside its text");
    }
    str old = texts[text].is_number ? texts[text].text : str_slice(texts[text].text, start, end);
    if (texts[text].is_number && replacement.len >= 2 && replacement.ptr[0] == '"') {
        replacement = str_slice(replacement, 1, replacement.len - 1);
    }
    return edits_add(&req->edits, BUF_ITEMS(&req->listing.sources, text_source)[text].layer, old, replacement, err);
}

scrim_status request_leave_out(request *req, size_t unread, scrim_error *err)
{
    size_t n_unreads;
    const request_unread *unreads = request_unreads(req, &n_unreads);
    if (unread >= n_unreads || !unreads[unread].can_leave_out) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "that part of the request cannot be left out");
    }
    CLEANUP(buf_free) buf text = {0};
    TRY(buf_printf(&text, err, "(Scrim left out %s here.)", unreads[unread].noun));
    note_job job = {.edits = &req->edits, .text = text.ptr};
    return note_put(&job, BUF_ITEMS(&req->listing.blocks, str)[unread], req->dialect->text_block, "}", err);
}

scrim_status request_write(const request *req, buf *out, const char *note, scrim_error *err)
{
    CLEANUP(edits_free) edits all = {0};
    TRY(edits_add_all(&all, &req->edits, err));
    if (note != NULL && req->has_prompt && req->dialect->add_note != NULL) {
        note_job job = {&req->listing, &all, req->dialect->text_block, note};
        TRY(req->dialect->add_note(&job, tree_root(&req->tree), err));
    }
    return edits_write(&all, out, &req->listing.layers, 0, err);
}

scrim_status request_write_side(const request *req, buf *out, size_t side, scrim_error *err)
{
    return edits_write(&req->edits, out, &req->listing.layers, side, err);
}

static scrim_status replace_each(edits *e, const buf *places, str replacement, scrim_error *err)
{
    for (size_t i = 0; i < BUF_COUNT(places, str); i++) {
        TRY(edits_add(e, 0, BUF_ITEMS(places, str)[i], replacement, err));
    }
    return SCRIM_OK;
}

scrim_status request_write_local(const request *req, buf *out, const char *model, scrim_error *err)
{
    CLEANUP(edits_free) edits changes = {0};
    CLEANUP(buf_free) buf name = {0};
    bool in_path = req->dialect->names_model_in_path;
    TRY(buf_append(&name, in_path ? STR("\"models/") : STR("\""), err));
    TRY(escape_encode(&name, str_from(model), err));
    TRY(buf_append(&name, STR("\""), err));
    TRY(replace_each(&changes, &req->listing.models, buf_view(&name), err));
    TRY(replace_each(&changes, &req->listing.credentials, STR("null"), err));
    if (req->has_prompt && !in_path && node_member(tree_root(&req->tree), "model") == NULL) {
        note_job job = {.edits = &changes, .text = model};
        TRY(note_put_first(&job, tree_root(&req->tree), "\"model\":", "", err));
    }
    return edits_write(&changes, out, &req->listing.layers, 0, err);
}
