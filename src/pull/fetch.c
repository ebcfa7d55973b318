#include "pull/fetch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* Where huggingface_hub keeps its cache. The first variable that is set decides. */
static const struct {
    const char *variable, *below;
} hub_caches[] = {
    {"HF_HUB_CACHE", ""},
    {"HUGGINGFACE_HUB_CACHE", ""},
    {"HF_HOME", "/hub"},
    {"XDG_CACHE_HOME", "/huggingface/hub"},
    {"HOME", "/.cache/huggingface/hub"},
};

typedef struct {
    const release *release;
    const release_file *file;
    const pull_watcher *watcher;
    buf path, part_path;
    int part;           /* open for appending, or -1 */
    uint64_t n_resumed; /* bytes that an earlier run left */
} job;

static void job_close(job *j)
{
    if (j->part >= 0) {
        close(j->part);
    }
    buf_free(&j->path);
    buf_free(&j->part_path);
}

static uint64_t megabytes(uint64_t n_bytes)
{
    return div_up(n_bytes, 1000000);
}

/* Maps the file only if it is the wanted one. */
static bool map_if_right(const job *j, mapped_file *out, const char *path)
{
    if (file_map(out, path, NULL) == SCRIM_OK && out->bytes.len == j->file->n_bytes) {
        j->watcher->begin(j->watcher->context, "Checking the hash");
        if (digest_matches(out->bytes, j->file->digest)) {
            return true;
        }
    }
    file_unmap(out);
    return false;
}

static bool is_right(const job *j, const char *path)
{
    CLEANUP(file_unmap) mapped_file file = {0};
    return map_if_right(j, &file, path);
}

static scrim_status find_cached(const job *j, mapped_file *out, scrim_error *err)
{
    const release *r = j->release;
    const char *slash = strchr(r->repository, '/');
    for (size_t i = 0; i < COUNT(hub_caches); i++) {
        const char *root = getenv(hub_caches[i].variable);
        if (root != NULL && root[0] != '\0') {
            CLEANUP(buf_free) buf path = {0};
            TRY(buf_printf(&path, err, "%s%s/models--%.*s--%s/snapshots/%s/%s", root, hub_caches[i].below,
                           (int)(slash - r->repository), r->repository, slash + 1, r->commit, j->file->name));
            (void)map_if_right(j, out, path.ptr);
            break;
        }
    }
    return SCRIM_OK;
}

static scrim_status empty_part(job *j, scrim_error *err)
{
    j->n_resumed = 0;
    return ftruncate(j->part, 0) == 0 ? SCRIM_OK : error_errno(err, "cannot write %s", j->part_path.ptr);
}

static scrim_status open_part(job *j, scrim_error *err)
{
    struct stat info;
    j->part = open(j->part_path.ptr, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (j->part < 0 || fstat(j->part, &info) != 0) {
        return error_errno(err, "cannot create %s", j->part_path.ptr);
    }
    j->n_resumed = (uint64_t)info.st_size;
    return j->n_resumed > j->file->n_bytes ? empty_part(j, err) : SCRIM_OK;
}

/* Better now than after filling the disk. Some file systems give no figures. */
static scrim_status check_room(const job *j, scrim_error *err)
{
    struct statvfs disk;
    uint64_t n_needed = j->file->n_bytes - j->n_resumed;
    if (fstatvfs(j->part, &disk) == 0 && disk.f_blocks > 0 && (uint64_t)disk.f_bavail * disk.f_frsize < n_needed) {
        return error_set(err, SCRIM_ERR_IO, "the disk is too full: %s needs %" PRIu64 " MB; free some, and pull again",
                         j->path.ptr, megabytes(n_needed));
    }
    return SCRIM_OK;
}

static scrim_status write_part(void *context, uint64_t offset, str bytes, scrim_error *err)
{
    job *j = context;
    if (offset == 0) {
        TRY(empty_part(j, err));
    }
    TRY(file_write(j->part, bytes, j->part_path.ptr, err));
    j->watcher->advance(j->watcher->context,
                        (double)(offset + bytes.len - j->n_resumed) / (double)(j->file->n_bytes - j->n_resumed));
    return SCRIM_OK;
}

static scrim_status download_rest(job *j, hub *h, scrim_error *err)
{
    const release_file *file = j->file;
    if (j->n_resumed == file->n_bytes) {
        return SCRIM_OK;
    }
    CLEANUP(buf_free) buf path = {0};
    TRY(buf_printf(&path, err, "%s/resolve/%s/%s", j->release->repository, j->release->commit, file->name));
    char activity[48];
    (void)snprintf(activity, sizeof activity, "Downloading %" PRIu64 " MB", megabytes(file->n_bytes - j->n_resumed));
    j->watcher->begin(j->watcher->context, activity);
    return hub_get(h, path.ptr, (hub_sink){write_part, j, j->n_resumed, file->n_bytes}, err);
}

/* What an earlier run left may be the damaged part, so then the whole gets one more try. */
static scrim_status download(job *j, hub *h, scrim_error *err)
{
    for (bool may_retry = true; may_retry;) {
        TRY(download_rest(j, h, err));
        if (is_right(j, j->part_path.ptr)) {
            return SCRIM_OK;
        }
        may_retry = j->n_resumed > 0;
        TRY(empty_part(j, err));
    }
    return error_set(err, SCRIM_ERR_MODEL, "%s from %s does not have the hash %s, and was discarded", j->file->name,
                     h->noun, j->file->digest);
}

scrim_status fetch_file(hub *h, const release *r, const release_file *file, const char *folder,
                        const pull_watcher *watcher, scrim_error *err)
{
    CLEANUP(job_close) job j = {.release = r, .file = file, .watcher = watcher, .part = -1};
    TRY(buf_printf(&j.path, err, "%s/%s", folder, file->name));
    if (is_right(&j, j.path.ptr)) {
        return SCRIM_OK;
    }
    TRY(buf_printf(&j.part_path, err, "%s.part", j.path.ptr));
    TRY(open_part(&j, err));
    TRY(check_room(&j, err));
    CLEANUP(file_unmap) mapped_file cached = {0};
    TRY(find_cached(&j, &cached, err));
    if (cached.bytes.len > 0) {
        watcher->begin(watcher->context, "Copying from the Hugging Face cache");
        TRY(write_part(&j, 0, cached.bytes, err));
    } else {
        TRY(download(&j, h, err));
    }
    return file_publish(j.part, j.part_path.ptr, j.path.ptr, true, err);
}
