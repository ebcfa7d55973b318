#include "net/https.h"

#include "base/buf.h"

#include <fcntl.h>
#include <stdlib.h>

static int on_socket(void *context, curl_socket_t fd, curlsocktype purpose)
{
    (void)context;
    (void)purpose;
    return fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 ? CURL_SOCKOPT_OK : CURL_SOCKOPT_ERROR;
}

void https_prepare(CURL *easy, long silence_seconds)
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
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, on_socket);
}

bool https_is_distrusted(CURLcode code)
{
    return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
}

str https_variable(const char *name)
{
    const char *value = getenv(name);
    str s = str_from(value != NULL ? value + strspn(value, " \t\r\n") : "");
    while (s.len > 0 && strchr(" \t\r\n", s.ptr[s.len - 1]) != NULL) {
        s.len--;
    }
    return s;
}

bool https_add_header(struct curl_slist **lines, const char *line)
{
    struct curl_slist *longer = curl_slist_append(*lines, line);
    *lines = longer != NULL ? longer : *lines;
    return longer != NULL;
}

scrim_status https_add_bearer(struct curl_slist **lines, const char *variable, scrim_error *err)
{
    str secret = https_variable(variable);
    if (secret.len == 0) {
        return SCRIM_OK;
    }
    if (strcspn(secret.ptr, "\r\n") < secret.len) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s must be one line", variable);
    }
    CLEANUP(buf_free) buf line = {0};
    TRY(buf_printf(&line, err, "Authorization: Bearer %.*s", (int)secret.len, secret.ptr));
    return https_add_header(lines, line.ptr) ? SCRIM_OK : error_no_memory(err);
}

size_t https_collect(char *bytes, size_t one, size_t len, void *into)
{
    return buf_append(into, (str){bytes, one * len}, NULL) == SCRIM_OK ? len : 0;
}
