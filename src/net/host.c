#include "net/host.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef enum { HOST_NAME, HOST_LOOPBACK_ADDRESS, HOST_OTHER_ADDRESS } host_form;

static host_form form_of(const char *host)
{
    unsigned char v4[4];
    if (inet_pton(AF_INET, host, v4) == 1) {
        return v4[0] == 127 ? HOST_LOOPBACK_ADDRESS : HOST_OTHER_ADDRESS;
    }
    size_t len = strlen(host);
    if (host[0] != '[' || host[len - 1] != ']') {
        return HOST_NAME;
    }
    char inner[HOST_MAX_BYTES];
    struct in6_addr v6;
    (void)snprintf(inner, sizeof inner, "%.*s", (int)len - 2, host + 1);
    if (inet_pton(AF_INET6, inner, &v6) != 1) {
        return HOST_NAME;
    }
    bool is_loopback = IN6_IS_ADDR_LOOPBACK(&v6) || (IN6_IS_ADDR_V4MAPPED(&v6) && v6.s6_addr[12] == 127);
    return is_loopback ? HOST_LOOPBACK_ADDRESS : HOST_OTHER_ADDRESS;
}

bool host_is_address(const char *host)
{
    return form_of(host) != HOST_NAME;
}

bool host_is_loopback(const char *host)
{
    return strcasecmp(host, "localhost") == 0 || form_of(host) == HOST_LOOPBACK_ADDRESS;
}
