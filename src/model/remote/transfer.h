/* One call's way over HTTP. */
#ifndef SCRIM_MODEL_REMOTE_TRANSFER_H
#define SCRIM_MODEL_REMOTE_TRANSFER_H

#include "model/remote/fleet.h"

/* Sets `easy` up for a call that has been written. Both must outlive the transfer. */
MUST_USE scrim_status transfer_prepare(CURL *easy, server_call *call, const fleet *f, scrim_error *err);

/* Sets the call's status. Fails, and sets `may_pass`, if no whole reply came or its status is one that means the same
 * from any server. */
MUST_USE scrim_status transfer_finish(CURL *easy, server_call *call, CURLcode result, const fleet *f, scrim_error *err);

#endif
