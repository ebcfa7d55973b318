/* The check of a server's address. No message quotes one, since it may hold a password. */
#include "gate/config.h"

#include "rules/chars.h"
#include "rules/words.h"

#include <curl/curl.h>

static bool is_slash(char c)
{
    return c == '/';
}

static bool is_in_segment(char c)
{
    return c != '/';
}

static scrim_status check_syntax(const char *url, const char *setting, scrim_error *err)
{
    str text = str_from(url);
    size_t scheme_end = skip_over(text, 0, is_letter);
    if (!list_has("http|https", str_slice(text, 0, scheme_end)) || !text_has_at(text, scheme_end, "://")) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s must begin with http:// or https://", setting);
    }
    if (strpbrk(url, "@?#") != NULL) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s takes a server's root; leave out any login, ?query or #fragment",
                         setting);
    }
    CURLU *parts = curl_url();
    if (parts == NULL) {
        return error_no_memory(err);
    }
    bool has_host = !text_has_at(text, scheme_end, ":///");
    bool parses = has_host && curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK;
    curl_url_cleanup(parts);
    if (!parses || skip_over(text, 0, is_visible) < text.len) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s is not a URL; write one such as http://127.0.0.1:8080", setting);
    }
    return SCRIM_OK;
}

scrim_status config_set_url(config *c, const char **out, const char *url, const char *setting, scrim_error *err)
{
    TRY(check_syntax(url, setting, err));
    str root = str_from(url);
    root.len = skip_back(root, root.len, root.len, is_slash);
    size_t last = skip_back(root, root.len, root.len, is_in_segment);
    str segment = str_slice(root, last, root.len);
    if (!text_has_at(root, last - 3, "://") && list_has("v1|v1beta", segment)) {
        return error_set(err, SCRIM_ERR_ARGUMENT, "%s takes a server's root; leave out the /%.*s, which requests add",
                         setting, (int)segment.len, segment.ptr);
    }
    return config_set_text(c, out, root, err);
}
