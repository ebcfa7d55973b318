/* The console's routes. They serve its own page, and change with it. */
#ifndef SCRIM_GATEWAY_CONSOLE_ENDPOINTS_H
#define SCRIM_GATEWAY_CONSOLE_ENDPOINTS_H

#include "gateway/api/call.h"

extern const endpoint page_endpoints[];

#endif
