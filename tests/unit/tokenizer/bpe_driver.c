/* Runs BPE in bulk for tests/e2e/test_tokenizer_bpe.py: `bpe_driver TOKENIZER_JSON TEXTS`.
 * TEXTS holds a 32-bit size and that many bytes for each text. The output has a 32-bit count and that many tokens. */
#include "base/file.h"
#include "tokenizer/bpe.h"

#include <stdio.h>
#include <unistd.h>

static scrim_status take_text(str *text, str *input, scrim_error *err)
{
    uint32_t len = 0;
    memcpy(&len, input->ptr, min_size(sizeof len, input->len));
    if (sizeof len + len > input->len) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the texts are cut short");
    }
    *text = str_slice(*input, sizeof len, sizeof len + len);
    *input = str_slice(*input, sizeof len + len, input->len);
    return SCRIM_OK;
}

static scrim_status encode_all(bpe *tokenizer, str input, scrim_error *err)
{
    CLEANUP(buf_free) buf tokens = {0};
    CLEANUP(buf_free) buf output = {0};
    while (input.len > 0) {
        str text;
        TRY(take_text(&text, &input, err));
        tokens.len = 0;
        TRY(bpe_encode(tokenizer, &tokens, text, err));
        uint32_t count = (uint32_t)BUF_COUNT(&tokens, token);
        TRY(BUF_PUSH(&output, count, err));
        TRY(buf_append(&output, buf_view(&tokens), err));
    }
    return file_write(STDOUT_FILENO, buf_view(&output), "standard output", err);
}

static scrim_status run(const char *json_path, const char *texts_path, scrim_error *err)
{
    CLEANUP(file_unmap) mapped_file json = {0};
    CLEANUP(file_unmap) mapped_file texts = {0};
    CLEANUP(buf_free) buf compiled = {0};
    bpe *tokenizer;
    TRY(file_map(&json, json_path, err));
    TRY(file_map(&texts, texts_path, err));
    TRY(bpe_compile(&compiled, json.bytes, json_path, err));
    TRY(bpe_open(&tokenizer, buf_view(&compiled), err));
    scrim_status status = encode_all(tokenizer, texts.bytes, err);
    bpe_close(tokenizer);
    return status;
}

int main(int argc, char **argv)
{
    scrim_error err = {.message = "usage: bpe_driver TOKENIZER_JSON TEXTS"};
    if (argc != 3 || run(argv[1], argv[2], &err) != SCRIM_OK) {
        (void)fprintf(stderr, "%s\n", err.message);
        return 2;
    }
    return 0;
}
