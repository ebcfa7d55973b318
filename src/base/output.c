/* scrim_output: a buf, as the public interface shows it. */
#include "base/buf.h"

static buf as_buf(const scrim_output *output)
{
    return (buf){.ptr = output->bytes, .len = output->len, .capacity = output->capacity};
}

scrim_status scrim_output_write(void *output, const char *bytes, size_t len, scrim_error *err)
{
    buf grown = as_buf(output);
    TRY(buf_append(&grown, (str){bytes, len}, err));
    *(scrim_output *)output = (scrim_output){grown.ptr, grown.len, grown.capacity};
    return SCRIM_OK;
}

void scrim_output_free(scrim_output *output)
{
    if (output != NULL) {
        buf held = as_buf(output);
        buf_free(&held);
        *output = (scrim_output){0};
    }
}
