#include "wire/note.h"

#include "json/escape.h"

#include <stdio.h>

static scrim_status put(const note_job *job, str old, const char *const around[4], scrim_error *err)
{
    CLEANUP(buf_free) buf bytes = {0};
    TRY(buf_printf(&bytes, err, "%s%s", around[0], around[1]));
    TRY(escape_encode(&bytes, str_from(job->text), err));
    TRY(buf_printf(&bytes, err, "%s%s", around[2], around[3]));
    return edits_add(job->edits, 0, old, buf_view(&bytes), err);
}

scrim_status note_put(const note_job *job, str old, const char *before, const char *after, scrim_error *err)
{
    return put(job, old, (const char *[]){before, "\"", "\"", after}, err);
}

scrim_status note_put_first(const note_job *job, const node *parent, const char *before, const char *after,
                            scrim_error *err)
{
    str start = {parent->ptr + 1, 0};
    TRY(note_put(job, start, before, after, err));
    return node_first(parent) != NULL ? edits_add(job->edits, 0, start, STR(","), err) : SCRIM_OK;
}

scrim_status note_append(const note_job *job, const node *content, scrim_error *err)
{
    str end = {content->ptr + content->len - 1, 0};
    switch (content->kind) {
    case NODE_NULL:
        return note_put(job, node_bytes(content), "", "", err);
    case NODE_STRING:
        return put(job, end, (const char *[]){node_is_filled_string(content) ? "\\n\\n" : "", "", "", ""}, err);
    case NODE_ARRAY:
        TRY(node_first(content) != NULL ? edits_add(job->edits, 0, end, STR(","), err) : SCRIM_OK);
        return note_put(job, end, job->text_block, "}", err);
    default:
        return SCRIM_OK;
    }
}

scrim_status note_append_member(const note_job *job, const node *object, const char *key, scrim_error *err)
{
    const node *content = node_member(object, key);
    if (content != NULL) {
        return note_append(job, content, err);
    }
    node_word before;
    (void)snprintf(before.text, sizeof before.text, "\"%s\":", key);
    return note_put_first(job, object, before.text, "", err);
}

const node *note_system_content(const node *messages)
{
    const node *last = NULL;
    NODE_EACH (message, node_is(messages, NODE_ARRAY) ? messages : NULL) {
        node_word role = node_read_word(node_member(message, "role"));
        if (!field_words_have("system developer", role.text)) {
            break;
        }
        const node *content = node_member(message, "content");
        last = content != NULL ? content : last;
    }
    return last;
}
