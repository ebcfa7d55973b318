#include "mask/key.h"

#include "base/crypto.h"
#include "base/file.h"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#define MAGIC "scrim-key"

enum {
    KEY_VERSION = 1,
    NONCE_BYTES = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES,
    MAC_BYTES = crypto_aead_xchacha20poly1305_ietf_ABYTES,
    PADDING_STEP_BYTES = 32, /* hides the length of a name or a password */
};

typedef struct {
    char magic[sizeof MAGIC - 1];
    unsigned char version;
    unsigned char secret[crypto_kdf_KEYBYTES];
    unsigned char checksum[crypto_generichash_BYTES_MIN]; /* tells a damaged key from that of another vault */
} key_file;

struct secret_key {
    key_file file;
    unsigned char for_sealing[crypto_aead_xchacha20poly1305_ietf_KEYBYTES];
    unsigned char for_hashing[crypto_generichash_KEYBYTES];
};

void key_close(secret_key *key)
{
    sodium_free(key);
}

static void close_at(secret_key **key)
{
    key_close(*key);
}

static scrim_status allocate(secret_key **out, scrim_error *err)
{
    TRY(crypto_start(err));
    *out = sodium_malloc(sizeof **out);
    return *out != NULL ? SCRIM_OK : error_no_memory(err);
}

static void compute_checksum(unsigned char out[crypto_generichash_BYTES_MIN], const key_file *file)
{
    (void)crypto_generichash(out, sizeof file->checksum, (const unsigned char *)file, offsetof(key_file, checksum),
                             NULL, 0);
}

scrim_status key_create(const char *path, scrim_error *err)
{
    CLEANUP(close_at) secret_key *key = NULL;
    TRY(allocate(&key, err));
    memcpy(key->file.magic, MAGIC, sizeof key->file.magic);
    key->file.version = KEY_VERSION;
    crypto_kdf_keygen(key->file.secret);
    compute_checksum(key->file.checksum, &key->file);

    CLEANUP(new_file_close) new_file file = {0};
    TRY(new_file_open(&file, path, err));
    if (file_write(file.fd, (str){(const char *)&key->file, sizeof key->file}, path, NULL) != SCRIM_OK) {
        return error_set(err, SCRIM_ERR_IO, "cannot write %s: %s; free some space on its disk and try again", path,
                         strerror(errno));
    }
    return new_file_commit(&file, false, err);
}

/* Reads straight into locked memory. `*len` is past the size of a key_file if the file is. */
static scrim_status read_file(key_file *file, size_t *len, const char *path, scrim_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return error_errno(err, "cannot open the key %s", path);
    }
    char extra;
    ssize_t n = read(fd, file, sizeof *file);
    scrim_status status = n < 0 ? error_errno(err, "cannot read the key %s", path) : SCRIM_OK;
    *len = n < 0 ? 0 : (size_t)n + (read(fd, &extra, 1) > 0);
    close(fd);
    return status;
}

static scrim_status check_file(const key_file *file, size_t len, const char *path, scrim_error *err)
{
    bool has_version = len > sizeof file->magic && memcmp(file->magic, MAGIC, sizeof file->magic) == 0;
    if (has_version && file->version > KEY_VERSION) {
        return error_set(err, SCRIM_ERR_VAULT, "the key %s has format %d, from a newer Scrim; upgrade Scrim to use it",
                         path, file->version);
    }
    unsigned char checksum[sizeof file->checksum];
    compute_checksum(checksum, file);
    if (!has_version || len != sizeof *file || sodium_memcmp(checksum, file->checksum, sizeof checksum) != 0) {
        return error_set(err, SCRIM_ERR_VAULT,
                         "the key %s is damaged; put back a copy of it, or move its folder away to start afresh", path);
    }
    return SCRIM_OK;
}

scrim_status key_open(secret_key **out, const char *path, scrim_error *err)
{
    CLEANUP(close_at) secret_key *key = NULL;
    TRY(allocate(&key, err));
    size_t len;
    TRY(read_file(&key->file, &len, path, err));
    TRY(check_file(&key->file, len, path, err));
    (void)crypto_kdf_derive_from_key(key->for_sealing, sizeof key->for_sealing, 1, "scrimkey", key->file.secret);
    (void)crypto_kdf_derive_from_key(key->for_hashing, sizeof key->for_hashing, 2, "scrimkey", key->file.secret);
    sodium_memzero(&key->file, sizeof key->file);
    *out = key;
    key = NULL;
    return SCRIM_OK;
}

void key_hash(const secret_key *key, unsigned char out[KEY_HASH_BYTES], hash_use use, uint8_t variant, str bytes)
{
    const unsigned char salt[crypto_generichash_blake2b_SALTBYTES] = {(unsigned char)use, variant};
    (void)crypto_generichash_blake2b_salt_personal(out, KEY_HASH_BYTES, (const unsigned char *)bytes.ptr, bytes.len,
                                                   key->for_hashing, sizeof key->for_hashing, salt, NULL);
}

scrim_status key_seal(const secret_key *key, buf *sealed, str value, str label, scrim_error *err)
{
    size_t padded_len = round_up(value.len + 1, PADDING_STEP_BYTES);
    TRY(buf_resize(sealed, NONCE_BYTES + padded_len + MAC_BYTES, 1, err));
    unsigned char *nonce = BUF_ITEMS(sealed, unsigned char);
    unsigned char *body = nonce + NONCE_BYTES;
    randombytes_buf(nonce, NONCE_BYTES);
    memcpy(body, value.ptr, value.len);
    (void)sodium_pad(NULL, body, value.len, PADDING_STEP_BYTES, padded_len);
    (void)crypto_aead_xchacha20poly1305_ietf_encrypt(body, NULL, body, padded_len, (const unsigned char *)label.ptr,
                                                     label.len, NULL, nonce, key->for_sealing);
    return SCRIM_OK;
}

scrim_status key_unseal(const secret_key *key, buf *value, bool *intact, str sealed, str label, scrim_error *err)
{
    *intact = false;
    if (sealed.len < NONCE_BYTES + MAC_BYTES) {
        return SCRIM_OK;
    }
    TRY(buf_resize(value, sealed.len - NONCE_BYTES - MAC_BYTES, 1, err));
    const unsigned char *nonce = (const unsigned char *)sealed.ptr;
    unsigned char *plain = BUF_ITEMS(value, unsigned char);
    *intact = crypto_aead_xchacha20poly1305_ietf_decrypt(plain, NULL, NULL, nonce + NONCE_BYTES,
                                                         sealed.len - NONCE_BYTES, (const unsigned char *)label.ptr,
                                                         label.len, nonce, key->for_sealing) == 0 &&
              sodium_unpad(&value->len, plain, value->len, PADDING_STEP_BYTES) == 0;
    return SCRIM_OK;
}
