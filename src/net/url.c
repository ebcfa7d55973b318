#include "net/url.h"

#include "net/host.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    CURLU *handle;
    char *host;
    char *port;
} url_parts;

static void url_parts_free(url_parts *parts)
{
    curl_free(parts->host);
    curl_free(parts->port);
    curl_url_cleanup(parts->handle);
}

bool url_find_target(url_target *out, const char *url)
{
    CLEANUP(url_parts_free) url_parts parts = {.handle = curl_url()};
    if (parts.handle == NULL || curl_url_set(parts.handle, CURLUPART_URL, url, 0) != CURLUE_OK ||
        curl_url_get(parts.handle, CURLUPART_HOST, &parts.host, 0) != CURLUE_OK ||
        curl_url_get(parts.handle, CURLUPART_PORT, &parts.port, CURLU_DEFAULT_PORT) != CURLUE_OK) {
        return false;
    }
    /* Servers print 0.0.0.0 as their address, and a connection to it stays on this machine. */
    out->is_this_machine = host_is_loopback(parts.host) || strcmp(parts.host, "0.0.0.0") == 0;
    out->port = strtoul(parts.port, NULL, 10);
    return true;
}

static bool is_at(str text, size_t at, const char *word)
{
    return strlen(word) <= text.len - at && strncasecmp(text.ptr + at, word, strlen(word)) == 0;
}

/* What follows the scheme, or NULL. */
static const char *after_scheme(const char *url)
{
    return is_at(str_from(url), 0, "http://") || is_at(str_from(url), 0, "https://") ? strchr(url, '/') + 2 : NULL;
}

static bool is_all_visible(const char *text)
{
    while ((unsigned char)*text > ' ') {
        text++;
    }
    return *text == '\0';
}

static scrim_status check_syntax(const char *url, const char *setting, scrim_error *err)
{
    const char *host = after_scheme(url);
    if (host == NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s must begin with http:// or https://", setting);
    }
    if (strpbrk(url, "@?#") != NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s takes a server's root; leave out any login, ?query or #fragment",
                         setting);
    }
    url_target target;
    if (host[0] == '/' || !is_all_visible(url) || !url_find_target(&target, url)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s is not a URL; write one such as http://127.0.0.1:8080", setting);
    }
    return SCRIM_OK;
}

scrim_status url_check_root(str *root, const char *url, const char *setting, scrim_error *err)
{
    static const char *const versions[] = {"/v1", "/v1beta"};
    TRY(check_syntax(url, setting, err));
    str rest = str_from(after_scheme(url));
    while (rest.ptr[rest.len - 1] == '/') {
        rest.len--;
    }
    for (size_t i = 0; i < COUNT(versions); i++) {
        size_t len = strlen(versions[i]);
        if (len < rest.len && is_at(rest, rest.len - len, versions[i])) {
            return error_set(err, SCRIM_ERR_ARGUMENT,
                             "%s takes a server's root; leave out the %.*s, which requests add", setting, (int)len,
                             rest.ptr + rest.len - len);
        }
    }
    *root = (str){url, (size_t)(rest.ptr - url) + rest.len};
    return SCRIM_OK;
}
