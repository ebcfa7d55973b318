/* The routes that docs/openapi.yaml describes. */
#ifndef SCRIM_GATEWAY_API_ENDPOINTS_H
#define SCRIM_GATEWAY_API_ENDPOINTS_H

#include "gateway/api/call.h"

extern const endpoint scoring_endpoints[];
extern const endpoint text_endpoints[];

#endif
