#include "gateway/http/listener.h"

#include "net/host.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HOST_BYTES = 80, PORT_BYTES = 8 };

/* Connections inherit TCP_NODELAY, so that no event waits for the next. */
static bool start_listening(int fd, const struct addrinfo *where)
{
    const int on = 1;
    return fcntl(fd, F_SETFD, FD_CLOEXEC) == 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
           setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
           bind(fd, where->ai_addr, where->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0;
}

static bool describe(listener *l)
{
    struct sockaddr_storage bound;
    socklen_t len = sizeof bound;
    char address[HOST_BYTES];
    char port[PORT_BYTES];
    if (getsockname(l->fd, (struct sockaddr *)&bound, &len) != 0 ||
        getnameinfo((struct sockaddr *)&bound, len, address, sizeof address, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
        return false;
    }
    bool is_v6 = strchr(address, ':') != NULL;
    char host[HOST_BYTES + 2];
    (void)snprintf(host, sizeof host, is_v6 ? "[%s]" : "%s", address);
    l->own.is_exposed = !host_is_loopback(host);
    l->port = (uint16_t)strtoul(port, NULL, 10);
    bool is_wildcard = strcmp(address, is_v6 ? "::" : "0.0.0.0") == 0;
    const char *loopback = is_v6 ? "[::1]" : "127.0.0.1";
    (void)snprintf(l->root, sizeof l->root, "http://%s:%s", is_wildcard ? loopback : host, port);
    return true;
}

static scrim_status listen_at(listener *l, const struct addrinfo *where, scrim_error *err)
{
    l->fd = socket(where->ai_family, where->ai_socktype, where->ai_protocol);
    if (l->fd >= 0 && start_listening(l->fd, where) && describe(l)) {
        return SCRIM_OK;
    }
    scrim_status status =
        errno == EADDRINUSE
            ? error_set(err, SCRIM_ERR_IO, "port %u is in use; stop what listens there, or name another with --port",
                        l->port)
            : error_errno(err, "cannot listen on port %u of %s", l->port, l->own.name);
    if (l->fd >= 0) {
        close(l->fd);
    }
    return status;
}

scrim_status listener_open(listener *out, const char *address, uint16_t port, scrim_error *err)
{
    *out = (listener){.fd = -1, .port = port, .own.name = address};
    char service[PORT_BYTES];
    (void)snprintf(service, sizeof service, "%u", port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    if (getaddrinfo(address, service, &hints, &found) != 0) {
        return error_set(err, SCRIM_ERR_ARGUMENT,
                         "cannot listen on '%s'; give an address alone, such as 127.0.0.1 or ::1", address);
    }
    scrim_status status = listen_at(out, found, err);
    freeaddrinfo(found);
    return status;
}
