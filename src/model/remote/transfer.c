#include "model/remote/transfer.h"

#include "net/https.h"

static const struct {
    long first, last;
    bool may_pass;
    const char *meaning;
} statuses[] = {
    {300, 399, false, "redirects, which Scrim does not follow with text in clear; name the server itself"},
    {401, 401, false, "wants an API key, or another one; set " FLEET_KEY_VARIABLE},
    {403, 403, false, "refuses access; check " FLEET_KEY_VARIABLE},
    {408, 408, true, "gave up waiting for the request"},
    {429, 429, true, "is overloaded"},
    {502, 502, true, "is down behind its proxy"},
    {503, 503, true, "is still loading its model, or is overloaded"},
    {504, 504, true, "is too slow for its proxy"},
};

static const CURLcode passing_results[] = {
    CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_SEND_ERROR, CURLE_RECV_ERROR,   CURLE_GOT_NOTHING,
    CURLE_SEND_FAIL_REWIND,     CURLE_PARTIAL_FILE,    CURLE_HTTP2,      CURLE_HTTP2_STREAM,
};

scrim_status transfer_prepare(CURL *easy, server_call *call, const fleet *f, scrim_error *err)
{
    CLEANUP(buf_free) buf url = {0};
    TRY(buf_printf(&url, err, "%s%s", call->to->root.ptr, call->path));
    https_prepare(easy, f->timeout_seconds);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT, f->timeout_seconds);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, f->headers);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, https_collect);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &call->reply);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE);
    if (call->body.len > 0) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.len);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, call->body.ptr);
    }
    bool ok = curl_easy_setopt(easy, CURLOPT_PROXY, "") == CURLE_OK &&
              curl_easy_setopt(easy, CURLOPT_URL, url.ptr) == CURLE_OK;
    return ok ? SCRIM_OK : error_no_memory(err);
}

static scrim_status explain_result(server_call *call, CURLcode result, const fleet *f, scrim_error *err)
{
    if (result == CURLE_WRITE_ERROR) {
        return server_fault(err, call->to, "sent over %zu bytes, more than an answer of PII-Tracer's takes",
                            call->reply.max_len);
    }
    if (result == CURLE_OPERATION_TIMEDOUT) {
        /* Asking the same server again would only add to its load. */
        call->may_pass = call->needs_other_server = true;
        return server_fault(err, call->to, "did not answer in time; if it needs over %ld s, raise --model-timeout",
                            f->timeout_seconds);
    }
    for (size_t i = 0; i < COUNT(passing_results); i++) {
        call->may_pass |= result == passing_results[i];
    }
    return server_fault(err, call->to, "%s: %s; %s", call->status != 0 ? "broke off its reply" : "did not answer",
                        curl_easy_strerror(result),
                        https_is_distrusted(result) ? HTTPS_TRUST_CURE : "check that it is running there");
}

scrim_status transfer_finish(CURL *easy, server_call *call, CURLcode result, const fleet *f, scrim_error *err)
{
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &call->status);
    if (result != CURLE_OK) {
        return explain_result(call, result, f, err);
    }
    for (size_t i = 0; i < COUNT(statuses); i++) {
        if (call->status >= statuses[i].first && call->status <= statuses[i].last) {
            call->may_pass = statuses[i].may_pass;
            return server_fault(err, call->to, "%s (HTTP %ld)", statuses[i].meaning, call->status);
        }
    }
    return SCRIM_OK;
}
