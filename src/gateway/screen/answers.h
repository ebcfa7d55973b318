/* The user's answer about a text, as marks: what is to be masked, and what was found but is to be shown. */
#ifndef SCRIM_GATEWAY_SCREEN_ANSWERS_H
#define SCRIM_GATEWAY_SCREEN_ANSWERS_H

#include "gateway/screen/passage.h"

/* Fills the empty `body` from the spans that `a` has for the text numbered `text`, whose findings were `shown`. */
MUST_USE scrim_status answer_write(buf *body, const answer *a, size_t text, const buf *shown, scrim_error *err);

/* Changes the findings as each passage's answer says. What the user chose to mask is certain, and so repeats. */
MUST_USE scrim_status answers_apply(passages all, scrim_error *err);

#endif
