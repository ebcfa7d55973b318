/* The console's routes. Those under /console/ serve its own page, and change with it. */
#ifndef SCRIM_GATEWAY_CONSOLE_ENDPOINTS_H
#define SCRIM_GATEWAY_CONSOLE_ENDPOINTS_H

#include "gateway/api/call.h"

#define CONSOLE_API "/console/api/"

enum { SMALL_BODY_BYTES = 64 << 10, LARGE_BODY_BYTES = 8 << 20 };

extern const endpoint page_endpoints[];
extern const endpoint session_endpoints[];
extern const endpoint consent_endpoints[];
extern const endpoint activity_endpoints[];
extern const endpoint playground_endpoints[];
extern const endpoint policy_endpoints[];
extern const endpoint words_endpoints[];

#endif
