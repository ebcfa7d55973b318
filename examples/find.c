/* Prints what Scrim finds in one sentence, and the sentence with that redacted. */
#include <scrim.h>
#include <stdio.h>
#include <string.h>

static scrim_status print(void *context, const char *bytes, size_t len, scrim_error *err)
{
    (void)err;
    return fwrite(bytes, 1, len, context) == len ? SCRIM_OK : SCRIM_ERR_IO;
}

int main(void)
{
    const char *sentence = "Ask Odile Varnek to write to odile@varnek.example.\n";
    scrim_writer out = {print, stdout};
    scrim_error err = {.message = "cannot write"};
    scrim_detector *detector = NULL;
    scrim_text *text = NULL;
    scrim_result *result = NULL;

    bool ok = scrim_detector_open(&detector, NULL, &err) == SCRIM_OK &&
              scrim_text_from_memory(&text, sentence, strlen(sentence), &err) == SCRIM_OK &&
              scrim_scan(detector, &result, text, &err) == SCRIM_OK &&
              scrim_mask(NULL, out, text, result, SCRIM_STYLE_REDACT, SCRIM_FORMAT_TEXT, &err) == SCRIM_OK;
    for (size_t i = 0; ok && i < scrim_result_count(result); i++) {
        const scrim_finding *f = scrim_result_finding(result, i);
        printf("%s at bytes %zu to %zu\n", f->kind, f->start, f->end);
    }
    if (!ok) {
        (void)fprintf(stderr, "%s\n", err.message);
    }
    scrim_result_free(result);
    scrim_text_close(text);
    scrim_detector_close(detector);
    return ok ? 0 : 1;
}
