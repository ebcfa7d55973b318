#include "model/layout.h"

#include <dirent.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_gguf_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && strcasecmp(dot, ".gguf") == 0;
}

/* Counts the folder's GGUF files, and leaves the name of one in `name`. Hidden ones are macOS's notes on the others. */
static scrim_status list_ggufs(size_t *count, buf *name, const char *folder, scrim_error *err)
{
    DIR *listing = opendir(folder);
    if (listing == NULL) {
        return SCRIM_OK;
    }
    scrim_status status = SCRIM_OK;
    for (const struct dirent *entry; status == SCRIM_OK && (entry = readdir(listing)) != NULL;) {
        if (entry->d_name[0] != '.' && has_gguf_name(entry->d_name) && ++*count == 1) {
            status = buf_printf(name, err, "%s", entry->d_name);
        }
    }
    closedir(listing);
    return status;
}

static scrim_status find_by_file(layout *out, const char *path, scrim_error *err)
{
    if (!has_gguf_name(path)) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is not a folder or a .gguf file; name the model's folder", path);
    }
    const char *slash = strrchr(path, '/');
    str folder = slash != NULL ? (str){path, (size_t)(slash - path)} : STR(".");
    out->is_gguf = true;
    TRY(buf_printf(&out->folder, err, "%.*s", (int)folder.len, folder.ptr));
    return buf_printf(&out->gguf_name, err, "%s", slash != NULL ? slash + 1 : path);
}

scrim_status layout_find(layout *out, const char *path, scrim_error *err)
{
    struct stat info;
    if (stat(path, &info) != 0) {
        return error_set(
            err, SCRIM_ERR_MODEL,
            "cannot open %s: %s; name a PII-Tracer folder or .gguf file, or for --model also builtin or an "
            "http:// URL",
            path, strerror(errno));
    }
    if (!S_ISDIR(info.st_mode)) {
        return find_by_file(out, path, err);
    }
    TRY(buf_printf(&out->folder, err, "%s", path));
    size_t n_ggufs = 0;
    CLEANUP(buf_free) buf name = {0};
    TRY(list_ggufs(&n_ggufs, &name, path, err));
    out->is_gguf = !layout_has(out, LAYOUT_WEIGHTS) && (n_ggufs > 0 || layout_has(out, LAYOUT_GGUF_HEADS));
    return SCRIM_OK;
}

void layout_free(layout *l)
{
    buf_free(&l->folder);
    buf_free(&l->gguf_name);
}

scrim_status layout_choose_gguf(layout *l, scrim_error *err)
{
    if (l->gguf_name.len > 0) {
        return SCRIM_OK;
    }
    size_t count = 0;
    if (!layout_has(l, LAYOUT_GGUF_BACKBONE)) {
        TRY(list_ggufs(&count, &l->gguf_name, l->folder.ptr, err));
    }
    if (count > 1) {
        return error_set(err, SCRIM_ERR_MODEL, "%s holds %zu .gguf files; name one of them", l->folder.ptr, count);
    }
    return count == 1 ? SCRIM_OK : buf_printf(&l->gguf_name, err, LAYOUT_GGUF_BACKBONE);
}

bool layout_has(const layout *l, const char *name)
{
    CLEANUP(buf_free) buf path = {0};
    struct stat info;
    return buf_printf(&path, NULL, "%s/%s", l->folder.ptr, name) == SCRIM_OK && lstat(path.ptr, &info) == 0;
}

scrim_status layout_map(const layout *l, layout_part *out, const char *name, scrim_error *err)
{
    TRY(buf_printf(&out->path, err, "%s/%s", l->folder.ptr, name));
    scrim_error cause;
    if (file_map(&out->file, out->path.ptr, &cause) != SCRIM_OK) {
        return error_set(err, SCRIM_ERR_MODEL, "%s; the model needs %s in one folder", cause.message,
                         l->is_gguf ? "its .gguf file, " LAYOUT_GGUF_HEADS ", " LAYOUT_GGUF_CONFIG
                                      " and " LAYOUT_TOKENIZER
                                    : LAYOUT_CONFIG ", " LAYOUT_WEIGHTS " and " LAYOUT_TOKENIZER);
    }
    if (str_starts_with(out->file.bytes, STR("version https://git-lfs"))) {
        return error_set(err, SCRIM_ERR_MODEL, "%s is only a Git LFS pointer; run `git lfs pull` there", out->path.ptr);
    }
    return SCRIM_OK;
}

void layout_part_close(layout_part *part)
{
    buf_free(&part->path);
    file_unmap(&part->file);
}
