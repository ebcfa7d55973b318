#include "model/gguf.h"

/* The first two bound the work that a small file can ask for. */
enum { SETTINGS_MAX = 4096, TENSORS_MAX = 8192, STRING_MAX_BYTES = 256, AXES_MAX = 4, USUAL_ALIGNMENT = 32 };

enum { U8, I8, U16, I16, U32, I32, F32, BOOL, STRING, ARRAY, U64, I64, F64, VALUE_TYPES };

static const size_t value_bytes[VALUE_TYPES] = {
    [U8] = 1,  [I8] = 1,   [U16] = 2, [I16] = 2, [U32] = 4, [I32] = 4,
    [F32] = 4, [BOOL] = 1, [U64] = 8, [I64] = 8, [F64] = 8,
};

/* By ggml's numbers. */
static const struct {
    uint64_t number;
    tensor_type type;
} tensor_types[] = {{0, TENSOR_F32}, {1, TENSOR_F16}, {8, TENSOR_Q8_0}, {30, TENSOR_BF16}};

typedef struct {
    str name;
    tensor t;
    uint64_t offset;
} entry;

/* Once a fault is noted every read gives nothing, so a run of them needs only one check. */
typedef struct {
    str rest;
    const char *fault;
} cursor;

static const char cut_short[] = "is cut short; download it again";
static const char damaged[] = "is damaged; download it again";
static const char coarse[] = "is quantised in a way that Scrim does not run, and 4-bit weights break this model; use "
                             "F16, BF16 or Q8_0";

static bool require(cursor *c, bool holds, const char *fault)
{
    if (!holds && c->fault == NULL) {
        c->fault = fault;
    }
    return c->fault == NULL;
}

static str take(cursor *c, uint64_t n_bytes)
{
    if (!require(c, n_bytes <= c->rest.len, cut_short)) {
        return STR("");
    }
    str taken = str_slice(c->rest, 0, n_bytes);
    c->rest = str_slice(c->rest, n_bytes, c->rest.len);
    return taken;
}

static uint64_t take_number(cursor *c, size_t n_bytes)
{
    uint64_t number = 0;
    str bytes = take(c, n_bytes);
    memcpy(&number, bytes.ptr, bytes.len);
    return number;
}

static str take_string(cursor *c)
{
    return take(c, take_number(c, 8));
}

/* llama.cpp does not read an array of arrays either. */
static void skip_array(cursor *c)
{
    uint64_t type = take_number(c, 4);
    uint64_t count = take_number(c, 8);
    if (!require(c, type < VALUE_TYPES && type != ARRAY, damaged) || !require(c, count <= c->rest.len, cut_short)) {
        return;
    }
    (void)take(c, count * value_bytes[type]);
    for (uint64_t i = 0; type == STRING && i < count && c->fault == NULL; i++) {
        (void)take_string(c);
    }
}

static json_t *real_from(uint64_t bits, uint64_t type)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } number = {bits};
    return json_real(type == F32 ? number.narrow : number.wide);
}

/* NULL for a value that is of no use here. */
static json_t *take_value(cursor *c, uint64_t type)
{
    if (type == ARRAY) {
        skip_array(c);
        return NULL;
    }
    if (type == STRING) {
        str text = take_string(c);
        return text.len <= STRING_MAX_BYTES ? json_stringn(text.ptr, text.len) : NULL;
    }
    uint64_t bits = take_number(c, value_bytes[type]);
    if (type == F32 || type == F64) {
        return real_from(bits, type);
    }
    bool is_negative = (type == I8 || type == I16 || type == I32) && bits >> (8 * value_bytes[type] - 1) != 0;
    return type == BOOL ? json_boolean(bits != 0) : json_integer(is_negative ? -1 : (json_int_t)bits);
}

static void read_setting(cursor *c, json_t *settings)
{
    str key = take_string(c);
    uint64_t type = take_number(c, 4);
    if (require(c, type < VALUE_TYPES && key.len <= STRING_MAX_BYTES, damaged) &&
        require(c, json_object_getn(settings, key.ptr, key.len) == NULL, damaged)) {
        json_t *value = take_value(c, type);
        require(c, json_object_setn_new(settings, key.ptr, key.len, value != NULL ? value : json_array()) == 0,
                damaged);
    }
}

static tensor_type take_tensor_type(cursor *c)
{
    uint64_t number = take_number(c, 4);
    for (size_t i = 0; i < COUNT(tensor_types); i++) {
        if (tensor_types[i].number == number) {
            return tensor_types[i].type;
        }
    }
    require(c, false, coarse);
    return TENSOR_F32;
}

/* The first axis runs along a row. */
static entry take_entry(cursor *c)
{
    entry e = {.name = take_string(c), .t.n_rows = 1};
    uint64_t n_axes = take_number(c, 4);
    require(c, n_axes >= 1 && n_axes <= AXES_MAX, damaged);
    e.t.n_columns = take_number(c, 8);
    for (uint64_t axis = 1; axis < n_axes && c->fault == NULL; axis++) {
        require(c, !__builtin_mul_overflow(e.t.n_rows, take_number(c, 8), &e.t.n_rows), damaged);
    }
    e.t.type = take_tensor_type(c);
    e.offset = take_number(c, 8);
    size_t most_bytes;
    require(c, !__builtin_mul_overflow(e.t.n_rows, e.t.n_columns, &most_bytes) && most_bytes < SIZE_MAX / 4, damaged);
    require(c, e.t.type != TENSOR_Q8_0 || e.t.n_columns % Q8_0_BLOCK == 0, damaged);
    return e;
}

static void place_tensors(cursor *c, gguf *file, size_t header_bytes)
{
    const json_t *stated = json_object_get(file->settings, "general.alignment");
    json_int_t alignment = stated != NULL ? json_integer_value(stated) : USUAL_ALIGNMENT;
    if (!require(c, alignment >= 1 && alignment <= UINT32_MAX, damaged)) {
        return;
    }
    (void)take(c, round_up(header_bytes, (size_t)alignment) - header_bytes);
    file->data = c->rest;
    for (size_t i = 0; i < gguf_tensor_count(file); i++) {
        entry *e = &BUF_ITEMS(&file->entries, entry)[i];
        if (require(c, e->offset <= c->rest.len && tensor_bytes(e->t).len <= c->rest.len - e->offset, cut_short)) {
            e->t.data = c->rest.ptr + e->offset;
        }
    }
}

scrim_status gguf_open(gguf *file, str bytes, const char *name, scrim_error *err)
{
    *file = (gguf){.settings = json_object(), .name = name};
    if (file->settings == NULL) {
        return error_no_memory(err);
    }
    cursor c = {.rest = bytes};
    require(&c, str_equal(take(&c, 4), STR("GGUF")), "is not a GGUF file; download it again");
    uint64_t version = take_number(&c, 4);
    require(&c, version == 2 || version == 3, "is not a little-endian GGUF file of version 2 or 3");
    uint64_t n_tensors = take_number(&c, 8);
    uint64_t n_settings = take_number(&c, 8);
    require(&c, n_tensors <= TENSORS_MAX && n_settings <= SETTINGS_MAX, damaged);
    for (uint64_t i = 0; i < n_settings && c.fault == NULL; i++) {
        read_setting(&c, file->settings);
    }
    for (uint64_t i = 0; i < n_tensors && c.fault == NULL; i++) {
        entry next = take_entry(&c);
        TRY(BUF_PUSH(&file->entries, next, err));
    }
    place_tensors(&c, file, bytes.len - c.rest.len);
    return c.fault == NULL ? SCRIM_OK : error_set(err, SCRIM_ERR_MODEL, "%s %s", name, c.fault);
}

void gguf_close(gguf *file)
{
    json_decref(file->settings);
    buf_free(&file->entries);
    *file = (gguf){0};
}

size_t gguf_tensor_count(const gguf *file)
{
    return BUF_COUNT(&file->entries, entry);
}

tensor gguf_tensor(const gguf *file, const char *name)
{
    str wanted = str_from(name);
    for (size_t i = 0; i < gguf_tensor_count(file); i++) {
        const entry *e = &BUF_ITEMS(&file->entries, entry)[i];
        if (str_equal(e->name, wanted)) {
            return e->t;
        }
    }
    return (tensor){0};
}
