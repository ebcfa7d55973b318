#include "model/model.h"

#include "model/checkpoint.h"
#include "model/embedded.h"
#include "model/installed.h"
#include "model/qwen3.h"
#include "model/remote/remote.h"
#include "model/tagger.h"

#ifdef SCRIM_CUDA
#include "model/cuda/cuda.h"
#endif

#include <sodium.h>
#include <stdlib.h>

/* PII-Tracer is reported to miss values late in longer windows, and attention costs less in short ones. */
enum { TRACER_WINDOW_TOKENS = 1024, TRACER_OVERLAP_TOKENS = 256, MIN_WINDOW_TOKENS = 16 };

/* One of the two is in use. */
struct model_files {
    checkpoint tracer;
    tagger_weights builtin;
    bool f32;
    bool is_remote;
};

typedef struct {
    const scrim_options *options;
    const char *path; /* NULL for the built-in model */
    const kernel_set *kernels;
    pool *threads;
    bool f32;
    bool cuda;
} request;

/* Whether `value` is `other`; NULL stands for `usual`. */
static scrim_status either(bool *is_other, const char *value, const char *flag, const char *usual, const char *other,
                           scrim_error *err)
{
    *is_other = value != NULL && strcmp(value, other) == 0;
    if (value != NULL && !*is_other && strcmp(value, usual) != 0) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s takes %s or %s", flag, usual, other);
    }
    return SCRIM_OK;
}

/* The model's own overlap keeps its share of another window. */
static scrim_status choose_window(model *m, const scrim_options *options, size_t window, size_t overlap,
                                  scrim_error *err)
{
    m->window_tokens = options->window_tokens != 0 ? options->window_tokens : window;
    if (m->window_tokens < MIN_WINDOW_TOKENS || m->window_tokens > m->max_window_tokens) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--window takes %d to %zu tokens with this model", MIN_WINDOW_TOKENS,
                         m->max_window_tokens);
    }
    m->overlap_tokens = options->overlap_tokens != 0 ? options->overlap_tokens : m->window_tokens * overlap / window;
    if (m->overlap_tokens >= m->window_tokens) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--overlap must be less than the window of %zu tokens",
                         m->window_tokens);
    }
    return SCRIM_OK;
}

static scrim_status open_builtin(model *m, request r, scrim_error *err)
{
    if (r.cuda) {
        return error_set(err, SCRIM_ERR_ARGUMENT,
                         "--device cuda runs PII-Tracer only; run `scrim pull`, or name it with --model");
    }
    tagger_weights *w = &m->files->builtin;
    TRY(tagger_weights_load(w, r.f32, r.kernels, err));
    m->vocabulary = w->vocabulary.n_pieces;
    m->max_window_tokens = w->window_tokens;
    TRY(choose_window(m, r.options, w->window_tokens, w->overlap_tokens, err));
    return tagger_open(&m->encoder, w, r.kernels, r.threads, err);
}

static scrim_status open_on_gpu(model *m, request r, scrim_error *err)
{
#ifdef SCRIM_CUDA
    const checkpoint *c = &m->files->tracer;
    encoder *reference = NULL;
    TRY(qwen3_open(&reference, &c->weights, NULL, r.kernels, r.threads, err));
    scrim_status status = cuda_open(&m->encoder, &c->weights, reference, err);
    reference->close(reference);
    file_release_pages(c->backbone.file.bytes);
    return status;
#else
    (void)m;
    (void)r;
    return error_set(err, SCRIM_ERR_DEVICE, "this build has no GPU support; build with -DSCRIM_CUDA=ON");
#endif
}

static scrim_status open_tracer_files(model *m, request r, scrim_error *err)
{
    m->max_window_tokens = ENCODER_MAX_WINDOW_TOKENS;
    TRY(choose_window(m, r.options, TRACER_WINDOW_TOKENS, TRACER_OVERLAP_TOKENS, err));
    checkpoint *c = &m->files->tracer;
    TRY((m->files->is_remote ? checkpoint_open_without_backbone : checkpoint_open)(c, r.path, err));
    m->vocabulary = c->weights.shape.vocabulary;
    m->begin_bias = c->config.begin_bias;
    m->end_bias = c->config.end_bias;
    return SCRIM_OK;
}

static scrim_status open_tracer(model *m, request r, scrim_error *err)
{
    if (r.cuda && r.options->precision != NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--precision is for the CPU; leave it out with --device cuda");
    }
    TRY(open_tracer_files(m, r, err));
    checkpoint *c = &m->files->tracer;
    if (r.cuda && checkpoint_is_quantised(c)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is Q8_0, and the GPU takes F16 or BF16; use those, or --device cpu",
                         c->backbone.path.ptr);
    }
    if (r.cuda) {
        return open_on_gpu(m, r, err);
    }
    const char *packed = NULL;
    if (!r.f32) {
        TRY(checkpoint_packed(c, &packed, r.kernels, r.threads, err));
    }
    return qwen3_open(&m->encoder, &c->weights, packed, r.kernels, r.threads, err);
}

static scrim_status open_remote(model *m, request r, scrim_error *err)
{
    if (r.cuda || r.options->precision != NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "a model server has its own %s; leave that out with --model URL",
                         r.cuda ? "--device" : "--precision");
    }
    m->files->is_remote = true;
    TRY(remote_open(&m->encoder, r.options, r.kernels, r.threads, err));
    CLEANUP(installed_free) installed_model pulled = {0};
    TRY(r.options->model_files == NULL ? installed_read(&pulled, err) : SCRIM_OK);
    r.path = r.options->model_files != NULL ? r.options->model_files : pulled.folder.ptr;
    if (r.path == NULL) {
        return error_set(err, SCRIM_ERR_MODEL,
                         "--model URL needs PII-Tracer's tokenizer and heads on this machine; run `scrim pull`, or "
                         "name the model's folder with --model-files");
    }
    TRY(open_tracer_files(m, r, err));
    /* The servers are probed for no longer one. */
    m->max_window_tokens = m->window_tokens;
    return remote_connect(m->encoder, &m->files->tracer, m->window_tokens, err);
}

/* `*path` is NULL for the built-in model, and may point into `pulled`. */
static scrim_status choose_model(const char **path, installed_model *pulled, const char *named, scrim_error *err)
{
    if (named == NULL) {
        TRY(installed_read(pulled, err));
    }
    *path = named == NULL || strcmp(named, "builtin") == 0 ? pulled->folder.ptr : named;
    return SCRIM_OK;
}

bool model_is_builtin(const scrim_options *options)
{
    CLEANUP(installed_free) installed_model pulled = {0};
    const char *path;
    return choose_model(&path, &pulled, options->model, NULL) == SCRIM_OK && path == NULL;
}

scrim_status model_open(model *m, const scrim_options *options, pool *threads, scrim_error *err)
{
    request r = {.options = options, .threads = threads};
    TRY(either(&r.f32, options->precision, "--precision", "int8", "f32", err));
    TRY(either(&r.cuda, options->device, "--device", "cpu", "cuda", err));
    TRY(kernels_choose(&r.kernels, options->kernels, err));
    if (!(options->least_score >= 0 && options->least_score < 1)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "least_score must be from 0 to under 1");
    }
    m->least_score = options->least_score;
    m->files = calloc(1, sizeof *m->files);
    if (m->files == NULL) {
        return error_no_memory(err);
    }
    if (remote_is_named(options->model)) {
        return open_remote(m, r, err);
    }
    if (options->model_files != NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "--model-files goes with --model URL; to run them here, use --model");
    }
    CLEANUP(installed_free) installed_model pulled = {0};
    TRY(choose_model(&r.path, &pulled, options->model, err));
    r.f32 |= pulled.needs_f32 && options->precision == NULL;
    m->files->f32 = r.f32;
    return r.path == NULL ? open_builtin(m, r, err) : open_tracer(m, r, err);
}

void model_close(model *m)
{
    if (m->encoder != NULL) {
        m->encoder->close(m->encoder);
    }
    if (m->files != NULL) {
        checkpoint_close(&m->files->tracer);
        arena_free(&m->files->builtin.memory);
        free(m->files);
    }
    *m = (model){0};
}

scrim_status model_describe(const model *m, buf *out, scrim_error *err)
{
    TRY(buf_printf(out, err, "%s %d %zu %zu %a %a %a ", SCRIM_VERSION, m->files->f32, m->window_tokens,
                   m->overlap_tokens, (double)m->begin_bias, (double)m->end_bias, (double)m->least_score));
    TRY(m->files->is_remote ? remote_describe(m->encoder, out, err) : SCRIM_OK);
    if (m->files->tracer.tokenizer != NULL) {
        return checkpoint_describe(&m->files->tracer, out, err);
    }
    /* The tagger is trained on the other two files, so it changes whenever they do. */
    str tagger = embedded_tagger();
    unsigned char hash[crypto_generichash_BYTES_MIN];
    (void)crypto_generichash(hash, sizeof hash, (const unsigned char *)tagger.ptr, tagger.len, NULL, 0);
    return BUF_PUSH(out, hash, err);
}

size_t model_batch_bytes(const model *m)
{
    enum { BYTES_PER_TOKEN = 4 };
    return m->encoder != NULL ? m->encoder->best_batch_tokens * BYTES_PER_TOKEN : 0;
}

scrim_status model_tokenize(const model *m, buf *tokens, str text, scrim_error *err)
{
    bpe *tracer = m->files->tracer.tokenizer;
    return tracer != NULL ? bpe_encode(tracer, tokens, text, err)
                          : unigram_encode(&m->files->builtin.vocabulary, tokens, text, err);
}
