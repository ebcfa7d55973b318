#include "wire/stream.h"

#include <stdio.h>

static strand *strands(const stream *s)
{
    return BUF_ITEMS(&s->strands, strand);
}

static size_t n_strands(const stream *s)
{
    return BUF_COUNT(&s->strands, strand);
}

static void strand_free(strand *st)
{
    buf_free(&st->before);
    string_pieces_free(&st->string);
    argument_pieces_free(&st->arguments);
}

strand *stream_find(const stream *s, strand_id id)
{
    for (size_t i = 0; i < n_strands(s); i++) {
        strand *st = &strands(s)[i];
        if (st->id.unit == id.unit && st->id.index == id.index && strcmp(st->id.part, id.part) == 0) {
            return st;
        }
    }
    return NULL;
}

scrim_status stream_open(stream *s, strand **out, strand_id id, field_kind kind, node_word tool, scrim_error *err)
{
    if (n_strands(s) == STREAM_MAX_STRANDS) {
        return error_set(err, SCRIM_ERR_LIMIT, "the provider's reply has over %d texts under way", STREAM_MAX_STRANDS);
    }
    bool in_tool_call = kind == FIELD_INPUT || kind == FIELD_ARGUMENTS;
    strand st = {.id = id, .kind = kind, .after = ""};
    st.asker = (asker){.restorer = &s->mender.restorer, .in_tool_call = in_tool_call};
    st.asker.tool = in_tool_call ? tool : st.asker.tool;
    TRY(BUF_PUSH(&s->strands, st, err));
    *out = &strands(s)[n_strands(s) - 1];
    return SCRIM_OK;
}

static scrim_status restore_arguments(const stream *s, strand *st, buf *out, str raw, bool is_last, scrim_error *err)
{
    CLEANUP(buf_free) buf json = {0};
    CLEANUP(buf_free) buf restored = {0};
    string_pieces *outer = &st->string;
    TRY(buf_append(&outer->raw, raw, err));
    TRY(escape_decode_exactly(&json, escape_take_settled(buf_view(&outer->raw), &outer->n_read, is_last), err));
    TRY(argument_pieces_feed(&st->arguments, &restored, &st->asker, s->mender.encrypted, buf_view(&json), is_last,
                             err));
    return escape_encode(out, buf_view(&restored), err);
}

static scrim_status restore_piece(const stream *s, strand *st, buf *out, str raw, bool is_last, scrim_error *err)
{
    switch (st->kind) {
    case FIELD_ARGUMENTS:
        return restore_arguments(s, st, out, raw, is_last, err);
    case FIELD_REASONING:
        TRY(buf_append(&st->string.raw, raw, err));
        return buf_append(out, raw, err);
    default:
        return string_pieces_feed(&st->string, out, &st->asker, raw, is_last, err);
    }
}

/* Goes the way of a text that came whole, so that the echo is the same. */
static scrim_status echo(stream *s, const strand *st, str raw, scrim_error *err)
{
    CLEANUP(buf_free) buf pair = {0};
    CLEANUP(parcel_free) parcel p = {0};
    TRY(buf_append(&pair, STR("["), err));
    TRY(escape_quote(&pair, str_from(st->asker.tool.text), err));
    TRY(buf_printf(&pair, err, ",\"%.*s\"]", (int)raw.len, raw.ptr));
    TRY(parcel_read(&p, &s->mender, buf_view(&pair), err));
    const node *tool = node_first(tree_root(&p.tree));
    field row = {.kind = st->kind, .voice = VOICE_ASSISTANT};
    return mender_restore(&s->mender, &p, &row, node_next(tool), tool, err);
}

static scrim_status echo_piece(stream *s, strand *st, scrim_error *err)
{
    str piece = str_slice(buf_view(&st->string.raw), st->n_echoed, st->string.given.raw);
    st->n_echoed = st->string.given.raw;
    return st->is_kept_in_pieces && piece.len > 0 ? echo(s, st, piece, err) : SCRIM_OK;
}

scrim_status stream_feed(stream *s, strand *st, const node *piece, scrim_error *err)
{
    if (!node_is(piece, NODE_STRING)) {
        return SCRIM_OK;
    }
    str raw = node_inside(piece);
    s->n_bytes += raw.len;
    if (s->n_bytes > REPLY_MAX_BYTES) {
        return error_set(err, SCRIM_ERR_LIMIT, "the provider's reply holds over %d MiB of text", REPLY_MAX_BYTES >> 20);
    }
    CLEANUP(buf_free) buf restored = {0};
    TRY(echo_piece(s, st, err));
    TRY(restore_piece(s, st, &restored, raw, false, err));
    st->piece_end = raw.ptr + raw.len;
    st->gave_nothing = restored.len == 0;
    return str_equal(raw, buf_view(&restored)) ? SCRIM_OK
                                               : edits_add(&s->event.edits, 0, raw, buf_view(&restored), err);
}

static const node *sequence_number(const stream *s)
{
    const node *number = node_member(tree_root(&s->event.tree), "sequence_number");
    return node_index(number, SIZE_MAX) != SIZE_MAX ? number : NULL;
}

static scrim_status add_delta(stream *s, const strand *st, str tail, scrim_error *err)
{
    buf *bytes = &s->added_bytes;
    added_event event = {.name = st->event_name, .start = bytes->len};
    TRY(buf_append(bytes, buf_view(&st->before), err));
    TRY(buf_printf(bytes, err, "\"%.*s\"%s", (int)tail.len, tail.ptr, st->after));
    if (sequence_number(s) != NULL) {
        TRY(buf_printf(bytes, err, ",\"sequence_number\":%zu", node_index(sequence_number(s), 0) + s->n_added++));
    }
    TRY(buf_append(bytes, STR("}"), err));
    event.end = bytes->len;
    return BUF_PUSH(&s->added, event, err);
}

scrim_status stream_end(stream *s, strand *st, scrim_error *err)
{
    if (st == NULL) {
        return SCRIM_OK;
    }
    CLEANUP(buf_free) buf tail = {0};
    TRY(restore_piece(s, st, &tail, STR(""), true, err));
    TRY(echo_piece(s, st, err));
    TRY(st->is_signed ? SCRIM_OK : echo(s, st, buf_view(&st->string.raw), err));
    if (tail.len > 0 && st->piece_end != NULL) {
        TRY(edits_add(&s->event.edits, 0, (str){st->piece_end, 0}, buf_view(&tail), err));
    } else if (tail.len > 0) {
        TRY(add_delta(s, st, buf_view(&tail), err));
    }
    strand_free(st);
    s->strands.len -= sizeof *st;
    memmove(st, st + 1, (size_t)(strands(s) + n_strands(s) - st) * sizeof *st);
    return SCRIM_OK;
}

scrim_status stream_end_unit(stream *s, size_t unit, scrim_error *err)
{
    for (size_t i = 0; i < n_strands(s);) {
        bool ends = unit == STREAM_EVERY_UNIT || strands(s)[i].id.unit == unit;
        TRY(stream_end(s, ends ? &strands(s)[i] : NULL, err));
        i += !ends;
    }
    return SCRIM_OK;
}

scrim_status stream_restore(stream *s, const field *table, const node *object, scrim_error *err)
{
    field row = {.kind = FIELD_OBJECT, .voice = VOICE_ASSISTANT, .inside = table};
    return mender_restore(&s->mender, &s->event, &row, object, NULL, err);
}

scrim_status stream_copy_members(buf *out, const node *object, const char *names, scrim_error *err)
{
    TRY(buf_append(out, STR("{"), err));
    NODE_EACH (member, object) {
        node_word name = node_read_word(node_key(member));
        if (member->kind < NODE_ARRAY && field_words_have(names, name.text)) {
            TRY(buf_printf(out, err, "\"%s\":%.*s,", name.text, (int)member->len, member->ptr));
        }
    }
    return SCRIM_OK;
}

bool stream_is_error(const node *event)
{
    const node *error = node_member(event, "error");
    return node_is(error, NODE_OBJECT) || node_is_filled_string(error);
}

static scrim_status renumber(stream *s, scrim_error *err)
{
    const node *number = sequence_number(s);
    if (number == NULL) {
        return SCRIM_OK;
    }
    char digits[sizeof "18446744073709551615"];
    size_t value = node_index(number, 0) + s->n_added;
    (void)snprintf(digits, sizeof digits, "%zu", value);
    s->next_sequence_number = value + 1;
    return s->n_added > 0 ? edits_add(&s->event.edits, 0, node_bytes(number), str_from(digits), err) : SCRIM_OK;
}

scrim_status stream_read(stream *s, str data, scrim_error *err)
{
    parcel_free(&s->event);
    s->added.len = 0;
    s->added_bytes.len = 0;
    s->is_dropped = false;
    s->is_over |= data.len == 0 && s->mender.dialect->ends_with_done;
    TRY(data.len > 0 ? parcel_read(&s->event, &s->mender, data, err) : SCRIM_OK);
    if (node_is(tree_root(&s->event.tree), NODE_OBJECT)) {
        s->is_over |= stream_is_error(tree_root(&s->event.tree));
        TRY(s->mender.dialect->read_event(s, tree_root(&s->event.tree), err));
    }
    TRY(s->is_over ? stream_end_unit(s, STREAM_EVERY_UNIT, err) : SCRIM_OK);
    for (size_t i = 0; i < n_strands(s); i++) {
        strands(s)[i].piece_end = NULL;
        TRY(echo_piece(s, &strands(s)[i], err));
    }
    return renumber(s, err);
}

bool stream_may_end(const stream *s)
{
    return s->is_over || (s->has_ending && n_strands(s) == 0);
}

void stream_free(stream *s)
{
    for (size_t i = 0; i < n_strands(s); i++) {
        strand_free(&strands(s)[i]);
    }
    buf_free(&s->strands);
    map_free(&s->mender.echoed);
    map_free(&s->tool_places);
    buf_free(&s->tools);
    parcel_free(&s->event);
    buf_free(&s->added);
    buf_free(&s->added_bytes);
}
