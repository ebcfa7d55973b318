/* What every libcurl handle is set up with. */
#ifndef SCRIM_NET_HTTPS_H
#define SCRIM_NET_HTTPS_H

#include "base/error.h"
#include "base/str.h"

#include <curl/curl.h>

/* Sets the time limits and the certificates that the environment names, and keeps sockets from child programs.
 * libcurl reads the proxy variables itself. */
void https_prepare(CURL *easy, long silence_seconds);

/* Whether a transfer failed over the server's certificate, for which HTTPS_TRUST_CURE is the advice. */
bool https_is_distrusted(CURLcode code);
#define HTTPS_TRUST_CURE "SSL_CERT_FILE names the certificates to trust"

/* A variable's value without the blanks that a paste or a file leaves around it; empty if it is not set. */
str https_variable(const char *name);

/* On failure `*lines` is unchanged. */
MUST_USE bool https_add_header(struct curl_slist **lines, const char *line);

/* Adds an Authorization header with the key in that variable, if it holds one. */
MUST_USE scrim_status https_add_bearer(struct curl_slist **lines, const char *variable, scrim_error *err);

/* A CURLOPT_WRITEFUNCTION that appends to a buf. Past its cap, the transfer ends with CURLE_WRITE_ERROR. */
size_t https_collect(char *bytes, size_t one, size_t len, void *into);

#endif
