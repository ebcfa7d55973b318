#include "gateway/api/access.h"

#include "gateway/http/headers.h"

#include <netdb.h>
#include <strings.h>

enum { ADDRESS_BYTES = 80 };

scrim_status access_check_token(const venue *shared, const buf *headers, scrim_error *err)
{
    const char *given = headers_find(headers, TOKEN_HEADER);
    if (token_matches(&shared->user_token, given) || token_matches(&shared->console_token, given)) {
        return SCRIM_OK;
    }
    return error_set(err, SCRIM_ERR_ARGUMENT,
                     "the header " TOKEN_HEADER " is %s; it takes what the file `token` in Scrim's state folder holds",
                     given == NULL ? "missing" : "wrong");
}

static bool name_end(char out[ADDRESS_BYTES], int fd, bool is_peer)
{
    struct sockaddr_storage end;
    struct sockaddr *address = (struct sockaddr *)&end;
    socklen_t len = sizeof end;
    return (is_peer ? getpeername(fd, address, &len) : getsockname(fd, address, &len)) == 0 &&
           getnameinfo(address, len, out, ADDRESS_BYTES, NULL, 0, NI_NUMERICHOST) == 0;
}

/* A connection within one machine has the same address at both ends. */
static bool is_from_this_machine(client *c)
{
    int fd = MHD_get_connection_info(c, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    char ours[ADDRESS_BYTES];
    char theirs[ADDRESS_BYTES];
    return name_end(ours, fd, false) && name_end(theirs, fd, true) && strcmp(ours, theirs) == 0;
}

static bool needs_token(const call *c)
{
    endpoint_access access = c->endpoint->access;
    if (access == ACCESS_TOKEN || access == ACCESS_OPEN) {
        return access == ACCESS_TOKEN;
    }
    return c->shared->own.is_exposed && (access == ACCESS_LOOPBACK || !is_from_this_machine(c->client));
}

/* `scrim console` leads the browser to the empty page from a file, which counts as another site. A frame is not a
 * "document". */
static scrim_status check_origin(const call *c, scrim_error *err)
{
    const buf *all = &c->in->headers;
    bool opens_page = strcmp(c->endpoint->path, "/") == 0 && headers_have_word(all, "sec-fetch-dest", "document");
    CLEANUP(buf_free) buf counted = {0};
    header h;
    for (size_t at = 0; headers_next(all, &at, &h);) {
        bool is_excused = opens_page && strcasecmp(h.name, "sec-fetch-site") == 0;
        TRY(is_excused ? SCRIM_OK : headers_add(&counted, str_from(h.name), str_from(h.value), err));
    }
    return caller_check(c->shared->own, &counted, err);
}

scrim_status access_check(call *c, scrim_error *err)
{
    c->status = MHD_HTTP_FORBIDDEN;
    TRY(check_origin(c, err));
    c->status = MHD_HTTP_UNAUTHORIZED;
    TRY(needs_token(c) ? access_check_token(c->shared, &c->in->headers, err) : SCRIM_OK);
    c->status = 0;
    return SCRIM_OK;
}
