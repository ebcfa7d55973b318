/* Lends the detector for work of any length, and takes it back between any two batches of the model. */
#include "base/lock.h"
#include "gateway/screen/parts.h"

/* Stands in for the model's encoder. */
typedef struct {
    encoder base;
    screen *screen;
    client_watch watch;
} polite_encoder;

static scrim_status run_in_turn(screen *s, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                                scrim_error *err)
{
    paragraph_reader *reader = &s->paragraphs;
    paragraph_reader_pass_on(&reader);
    (void)paragraph_reader_wait(reader);
    encoder *real = s->detector->model.encoder;
    return real->run(real, logits, sensitivity, in, err);
}

/* Requests that need only the rules go on while the model works. */
static scrim_status run_politely(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                                 scrim_error *err)
{
    const polite_encoder *e = (polite_encoder *)self;
    if (e->watch.is_gone != NULL && e->watch.is_gone(e->watch.context)) {
        return error_set(err, SCRIM_ERR_SCAN, "the client hung up before its text was read");
    }
    (void)pthread_mutex_unlock(&e->screen->rules_lock);
    scrim_status status = run_in_turn(e->screen, logits, sensitivity, in, err);
    (void)pthread_mutex_lock(&e->screen->rules_lock);
    return status;
}

scrim_status screen_lend_detector(screen *s, detector_work *work, void *context, client_watch watch, scrim_error *err)
{
    CLEANUP(paragraph_reader_pass_on)
    __attribute__((unused)) paragraph_reader *turn = paragraph_reader_wait(&s->paragraphs);
    HOLD(&s->rules_lock);
    scrim_detector lent = *s->detector;
    polite_encoder polite = {.screen = s, .watch = watch};
    if (lent.model.encoder != NULL) {
        polite.base = *lent.model.encoder;
        polite.base.run = run_politely;
        lent.model.encoder = &polite.base;
    }
    return work(context, &lent, err);
}
