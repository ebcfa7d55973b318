#include "gateway/http/caller.h"

#include "gateway/http/headers.h"
#include "net/host.h"

#include <stdio.h>
#include <strings.h>

/* A web page can pass for the gateway's own only under a name that its author can point here in public DNS. */
static bool is_beyond_public_dns(const char *host)
{
    const char *ending = strrchr(host, '.');
    return host_is_address(host) || ending == NULL || strcasecmp(ending, ".local") == 0 ||
           strcasecmp(ending, ".internal") == 0;
}

/* Any port will do, as a tunnel or a container may map another to ours. */
static bool is_own_host(own_address own, const char *authority)
{
    const char *colon = strrchr(authority, ':');
    bool has_port = colon != NULL && colon[1 + strspn(colon + 1, "0123456789")] == '\0';
    size_t len = has_port ? (size_t)(colon - authority) : strlen(authority);
    if (len == 0 || len >= HOST_MAX_BYTES) {
        return false;
    }
    char host[HOST_MAX_BYTES];
    (void)snprintf(host, sizeof host, "%.*s", (int)len, authority);
    return host_is_loopback(host) || strcasecmp(host, own.name) == 0 || (own.is_exposed && is_beyond_public_dns(host));
}

/* Another port of this machine is another site: any program's pages can be served there. */
static bool tells_of_another_site(header h, const char *authority)
{
    const str scheme = STR("http://");
    if (strcasecmp(h.name, "origin") == 0) {
        return !str_starts_with(str_from(h.value), scheme) || strcasecmp(h.value + scheme.len, authority) != 0;
    }
    return strcasecmp(h.name, "sec-fetch-site") == 0 && strcmp(h.value, "none") != 0 &&
           strcmp(h.value, "same-origin") != 0;
}

scrim_status caller_check(own_address own, const buf *headers, scrim_error *err)
{
    const char *authority = headers_find(headers, "host");
    if (authority == NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "the request has no Host header");
    }
    header h;
    for (size_t at = 0; headers_next(headers, &at, &h);) {
        if (strcasecmp(h.name, "host") == 0 && !is_own_host(own, h.value)) {
            return error_set(err, SCRIM_ERR_ARGUMENT,
                             "the Host header does not name the gateway; use its IP address in the base URL");
        }
        if (tells_of_another_site(h, authority)) {
            return error_set(err, SCRIM_ERR_ARGUMENT,
                             "the Origin or Sec-Fetch-Site header tells of a web page, and none may use the gateway");
        }
    }
    return SCRIM_OK;
}
