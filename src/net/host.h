/* What a host is, by its spelling alone: no name is looked up. A host is written as in a URL, without a port. */
#ifndef SCRIM_NET_HOST_H
#define SCRIM_NET_HOST_H

#include <stdbool.h>

enum { HOST_MAX_BYTES = 256 };

bool host_is_address(const char *host);
bool host_is_loopback(const char *host);

#endif
