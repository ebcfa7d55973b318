/* Requests and replies for tests, whose JSON is written with ' for " and ^ for a backslash. What these functions
 * return lasts until the test ends. */
#ifndef SCRIM_TESTS_WIRE_FIXTURE_H
#define SCRIM_TESTS_WIRE_FIXTURE_H

#include "unit.h"

#include "wire/reply.h"

#define CHAT "/v1/chat/completions"
#define COMPLETIONS "/v1/completions"
#define RESPONSES "/v1/responses"
#define MESSAGES "/v1/messages"
#define GEMINI "/v1beta/models/m:streamGenerateContent"

/* Odile Varnek; the number 4532019876543215; a credential, which the tool `fetch` does not get; and a lost value. */
#define NAME "[PERSON_K7M2Q9XA4T]"
#define CARD "[ACCOUNT_4D8N1PZ0RB#]"
#define SECRET "[CREDENTIAL_9TW3H6C2VE]"
#define LOST "[EMAIL_5RX2J8B7QD]"

#define wire_test(name) cmocka_unit_test_teardown(name, fixture_end)
int fixture_end(void **state);

buf *new_buf(void);

/* With the real quotes and backslashes, and a NUL after it. */
str json(const char *text);
str replace_all(str text, const char *old, const char *fresh);
bool holds(str text, const char *part);

request *read_request(const char *path, const char *body);

/* The texts, as in "user:Hi|tool:key=value|assistant:key=#12". */
str list_texts(const request *req);

/* Puts [P] for each "Odile", and "[N#]" for each number. */
void mask_texts(request *req);
str write_request(const request *req, const char *note);

typedef struct {
    reply *reply;
    buf *out;
    buf *echoes; /* "|restored<written" for each, without the second part if they are the same */
} relay;

/* Answers a request with `body`. */
relay start_relay(const char *path, const char *body);

/* Appends to `out`, and gives what it appended. */
str feed(relay r, const char *bytes);

/* All of a reply to an empty request. */
str restore(const char *path, const char *bytes);

#endif
