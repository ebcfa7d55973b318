/* The files of web/, compiled in. CMake lists them in web_files.inc.h, as WEB_FILE(label, name). */
#include "base/embed.h"
#include "gateway/console/endpoints.h"

#define WEB_FILE(label, name) EMBED(label, SCRIM_WEB_FOLDER "/" name)
#include "web_files.inc.h"
#undef WEB_FILE

typedef struct {
    const char *name;
    const char *start, *end;
} web_file;

static const struct {
    const char *ending;
    const char *type;
} types[] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
};

static scrim_status serve_file(call *c, scrim_error *err)
{
    const web_file *file = c->endpoint->data;
    for (size_t i = 0; i < COUNT(types); i++) {
        c->type = strcmp(strrchr(file->name, '.'), types[i].ending) == 0 ? types[i].type : c->type;
    }
    return buf_append(&c->answer, embedded_bytes(file->start, file->end), err);
}

#define ROW(path, label, name)                                                                                         \
    {"GET", path, ACCESS_THIS_MACHINE, 0, serve_file, &(const web_file){name, label##_start, label##_end}},
#define WEB_FILE(label, name) ROW("/console/" name, label, name)

const endpoint page_endpoints[] = {
    ROW("/", web_index_html, "index.html")
#include "web_files.inc.h"
        {0},
};
