/* Output in the encoding of a text. UTF-8 leaves in pieces. Another encoding is converted whole at the end, as its
 * input was, so a value that has no form in it is refused before anything is written. */
#include "base/text_parts.h"

#include <stdlib.h>

struct text_output {
    scrim_writer writer;
    buf encoding; /* ends in a NUL; empty for UTF-8 */
    buf gathered;
};

scrim_status text_output_open(text_output **out, scrim_writer writer, const scrim_text *like, scrim_error *err)
{
    TRY(text_check_writable(like, err));
    CLEANUP(text_output_close) text_output *output = calloc(1, sizeof *output);
    if (output == NULL) {
        return error_no_memory(err);
    }
    output->writer = writer;
    if (like->encoding.len > 0) {
        TRY(buf_printf(&output->encoding, err, "%s", like->encoding.ptr));
    }
    *out = output;
    output = NULL;
    return SCRIM_OK;
}

scrim_status text_output_finish(text_output *output, scrim_error *err)
{
    str bytes = buf_view(&output->gathered);
    output->gathered.len = 0;
    if (bytes.len == 0) {
        return SCRIM_OK;
    }
    CLEANUP(buf_free) buf encoded = {0};
    if (output->encoding.len > 0) {
        TRY(text_encode(&encoded, bytes, output->encoding.ptr, err));
        bytes = buf_view(&encoded);
    }
    return output->writer.write(output->writer.context, bytes.ptr, bytes.len, err);
}

scrim_status text_output_write(text_output *output, str bytes, scrim_error *err)
{
    TRY(buf_append(&output->gathered, bytes, err));
    bool is_due = output->encoding.len == 0 && output->gathered.len >= TEXT_BLOCK_BYTES;
    return is_due ? text_output_finish(output, err) : SCRIM_OK;
}

scrim_status text_output_copy(text_output *output, scrim_text *text, size_t start, size_t end, scrim_error *err)
{
    while (start < end) {
        str piece;
        TRY(text_read(text, &piece, start, min_size(end, round_up(start + 1, TEXT_BLOCK_BYTES)), err));
        TRY(text_output_write(output, piece, err));
        start += piece.len;
    }
    return SCRIM_OK;
}

void text_output_close(text_output **output)
{
    if (*output != NULL) {
        buf_free(&(*output)->encoding);
        buf_free(&(*output)->gathered);
        free(*output);
        *output = NULL;
    }
}
