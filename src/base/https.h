/* What every libcurl handle is set up with. It is all in the header, so that only its users link libcurl. */
#ifndef SCRIM_BASE_HTTPS_H
#define SCRIM_BASE_HTTPS_H

#include "base/macros.h"

#include <curl/curl.h>
#include <stdlib.h>

/* Sets the time limits, and the certificates that the environment names. libcurl reads the proxy variables itself. */
static inline void https_prepare(CURL *easy, long silence_seconds)
{
    /* Of two for one option, the later wins. */
    static const struct {
        const char *variable;
        CURLoption option;
    } trust_variables[] = {
        {"SSL_CERT_DIR", CURLOPT_CAPATH},
        {"SSL_CERT_FILE", CURLOPT_CAINFO},
        {"REQUESTS_CA_BUNDLE", CURLOPT_CAINFO},
        {"CURL_CA_BUNDLE", CURLOPT_CAINFO},
    };
    const struct {
        CURLoption option;
        long value;
    } fixed_options[] = {
        {CURLOPT_NOSIGNAL, 1},        {CURLOPT_SUPPRESS_CONNECT_HEADERS, 1}, {CURLOPT_TCP_KEEPALIVE, 1},
        {CURLOPT_CONNECTTIMEOUT, 30}, {CURLOPT_LOW_SPEED_LIMIT, 1},          {CURLOPT_LOW_SPEED_TIME, silence_seconds},
    };
    for (size_t i = 0; i < COUNT(fixed_options); i++) {
        curl_easy_setopt(easy, fixed_options[i].option, fixed_options[i].value);
    }
    for (size_t i = 0; i < COUNT(trust_variables); i++) {
        const char *path = getenv(trust_variables[i].variable);
        if (path != NULL && path[0] != '\0') {
            curl_easy_setopt(easy, trust_variables[i].option, path);
        }
    }
}

#endif
