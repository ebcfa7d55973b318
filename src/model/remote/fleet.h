/* The servers of one model, and calls to them: several at once, each with a time limit, and tried again where that
 * can help. Nothing goes through a proxy or follows a redirect. Use a fleet from one thread at a time. */
#ifndef SCRIM_MODEL_REMOTE_FLEET_H
#define SCRIM_MODEL_REMOTE_FLEET_H

#include "base/buf.h"

#include <curl/curl.h>

#define FLEET_KEY_VARIABLE "SCRIM_MODEL_API_KEY"

enum { FLEET_MAX_SERVERS = 16, FLEET_MAX_CALLS_EACH = 4 };

typedef struct {
    buf root;       /* with a NUL after it */
    buf model_name; /* a JSON string, as the server wrote it */
    size_t max_calls;
    size_t n_calls;
    double avoided_until; /* after a failure, while there are others */
} model_server;

typedef struct {
    model_server servers[FLEET_MAX_SERVERS];
    size_t n_servers;
    long timeout_seconds;
    CURLM *multi;
    struct curl_slist *headers;
} fleet;

/* Checks every URL of options->model, and connects to none. `f` starts zeroed, and is closed also after a failure. */
MUST_USE scrim_status fleet_open(fleet *f, const scrim_options *options, scrim_error *err);
void fleet_close(fleet *f);

/* One try at a job. */
typedef struct {
    size_t job;
    model_server *to;
    const char *path;
    buf body; /* a call without one is a GET */
    buf reply;
    long status;
    bool may_pass;           /* its failure is one that another try could escape */
    bool needs_other_server; /* ... but not on a server that has failed of late */
} server_call;

typedef scrim_status call_step(void *context, server_call *call, scrim_error *err);

typedef struct {
    size_t n_jobs;
    model_server *only; /* NULL for any */
    call_step *write;   /* sets the path, the body and the reply's cap */
    call_step *read;    /* takes a whole reply of any status that has not the same meaning for every route */
    void *context;
} errand;

/* Does every job, in any order, or fails and gives up the rest. */
MUST_USE scrim_status fleet_run(fleet *f, errand e, scrim_error *err);

/* Fills `err` with what is wrong with a server. No message may quote a reply, which could repeat its input. */
#define server_fault(err, server, format, ...)                                                                         \
    error_set((err), SCRIM_ERR_SCAN, "the model server at %.160s " format, (server)->root.ptr, __VA_ARGS__)

#endif
