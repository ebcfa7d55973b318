/* Lends the detector for work of any length, and takes it back between any two batches or pieces of the text. */
#include "base/lock.h"
#include "gateway/screen/parts.h"

#include <sched.h>

/* Stands in for the model's encoder. */
typedef struct {
    encoder base;
    screen *screen;
    client_watch watch;
} polite_encoder;

/* A scan reports its progress after each batch and each piece, and holds nothing of the detector's then. */
static void give_way(void *context, double share_done)
{
    (void)share_done;
    screen *s = context;
    paragraph_reader *reader = &s->paragraphs;
    (void)pthread_mutex_unlock(&s->rules_lock);
    paragraph_reader_pass_on(&reader);
    /* The mutex has no queue, so whoever waits for the rules alone needs this chance. */
    (void)sched_yield();
    (void)paragraph_reader_wait(reader);
    (void)pthread_mutex_lock(&s->rules_lock);
}

/* Requests that need only the rules go on while the model works. */
static scrim_status run_politely(encoder *self, float (*logits)[SCRIM_LABELS], float *sensitivity, const batch *in,
                                 scrim_error *err)
{
    const polite_encoder *e = (polite_encoder *)self;
    if (e->watch.is_gone != NULL && e->watch.is_gone(e->watch.context)) {
        return error_set(err, SCRIM_ERR_SCAN, "the client hung up before its text was read");
    }
    encoder *real = e->screen->detector->model.encoder;
    (void)pthread_mutex_unlock(&e->screen->rules_lock);
    scrim_status status = real->run(real, logits, sensitivity, in, err);
    (void)pthread_mutex_lock(&e->screen->rules_lock);
    return status;
}

scrim_status screen_lend_detector(screen *s, detector_work *work, void *context, client_watch watch, scrim_error *err)
{
    CLEANUP(paragraph_reader_pass_on)
    __attribute__((unused)) paragraph_reader *turn = paragraph_reader_wait(&s->paragraphs);
    HOLD(&s->rules_lock);
    scrim_detector lent = *s->detector;
    lent.progress = (progress){give_way, s, 0, 1};
    polite_encoder polite = {.screen = s, .watch = watch};
    if (lent.model.encoder != NULL) {
        polite.base = *lent.model.encoder;
        polite.base.run = run_politely;
        lent.model.encoder = &polite.base;
    }
    return work(context, &lent, err);
}
