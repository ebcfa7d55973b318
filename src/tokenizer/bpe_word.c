#include "tokenizer/bpe_word.h"

#include "tokenizer/token.h"

/* A token so far, kept at the index of its first byte. */
typedef struct {
    uint32_t id;
    uint32_t end; /* 0 once the symbol before has taken it in */
    uint32_t previous;
} symbol;

/* A merge that was possible when it was queued. */
typedef struct {
    uint32_t rank;
    uint32_t start;
    uint32_t end;
    uint32_t id;
} candidate;

static bool comes_before(candidate a, candidate b)
{
    return ((uint64_t)a.rank << 32 | a.start) < ((uint64_t)b.rank << 32 | b.start);
}

/* The queue is a binary heap, for which word_merger_encode has made room. */
static void queue_push(buf *queue, candidate added)
{
    candidate *heap = BUF_ITEMS(queue, candidate);
    size_t at = BUF_COUNT(queue, candidate);
    queue->len += sizeof added;
    for (; at > 0 && comes_before(added, heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = added;
}

static candidate queue_pop(buf *queue)
{
    candidate *heap = BUF_ITEMS(queue, candidate);
    candidate first = heap[0];
    queue->len -= sizeof first;
    size_t count = BUF_COUNT(queue, candidate);
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], heap[count])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

/* The symbol after the one at `start`, or NULL. */
static symbol *symbol_after(const word_merger *merger, uint32_t start)
{
    symbol *symbols = BUF_ITEMS(&merger->symbols, symbol);
    return symbols[start].end < BUF_COUNT(&merger->symbols, symbol) ? &symbols[symbols[start].end] : NULL;
}

static void queue_pair(word_merger *merger, uint32_t start)
{
    const symbol *right = symbol_after(merger, start);
    uint32_t left_id = BUF_ITEMS(&merger->symbols, symbol)[start].id;
    const bpe_merge *merge = right != NULL ? bpe_tables_merge(merger->tables, left_id, right->id) : NULL;
    if (merge != NULL) {
        queue_push(&merger->queue, (candidate){merge->rank, start, right->end, merge->id});
    }
}

/* Symbols only grow, so a pair that still has both its ends is the pair that was queued. */
static void merge_if_current(word_merger *merger, candidate pair)
{
    symbol *left = &BUF_ITEMS(&merger->symbols, symbol)[pair.start];
    symbol *right = left->end != 0 ? symbol_after(merger, pair.start) : NULL;
    if (right == NULL || right->end != pair.end) {
        return;
    }
    left->id = pair.id;
    left->end = pair.end;
    right->end = 0;
    symbol *following = symbol_after(merger, pair.start);
    if (following != NULL) {
        following->previous = pair.start;
    }
    if (pair.start > 0) {
        queue_pair(merger, left->previous);
    }
    queue_pair(merger, pair.start);
}

static scrim_status start_from_bytes(word_merger *merger, str word, scrim_error *err)
{
    TRY(buf_resize(&merger->symbols, word.len, sizeof(symbol), err));
    /* Each of fewer than `len` merges takes one candidate and adds at most two. */
    TRY(buf_resize(&merger->queue, word.len, 2 * sizeof(candidate), err));
    merger->queue.len = 0;
    for (uint32_t i = 0; i < word.len; i++) {
        uint32_t id = merger->tables->header->byte_ids[(uint8_t)word.ptr[i]];
        if (id == BPE_NO_ID) {
            return error_set(err, SCRIM_ERR_SCAN, "the text has a character that this model's vocabulary cannot spell");
        }
        BUF_ITEMS(&merger->symbols, symbol)[i] = (symbol){id, i + 1, i - 1};
    }
    for (uint32_t i = 0; i < word.len; i++) {
        queue_pair(merger, i);
    }
    return SCRIM_OK;
}

scrim_status word_merger_encode(word_merger *merger, buf *tokens, str word, size_t offset, scrim_error *err)
{
    const bpe_literal *known = bpe_tables_prefix(merger->tables, merger->tables->whole_words, word);
    if (known != NULL && known->len == word.len) {
        token whole = {.id = known->id, .start = (uint32_t)offset, .end = (uint32_t)(offset + word.len)};
        return BUF_PUSH(tokens, whole, err);
    }
    TRY(start_from_bytes(merger, word, err));
    while (merger->queue.len > 0) {
        merge_if_current(merger, queue_pop(&merger->queue));
    }
    const symbol *symbols = BUF_ITEMS(&merger->symbols, symbol);
    for (size_t at = 0; at < word.len; at = symbols[at].end) {
        token next = {
            .id = symbols[at].id, .start = (uint32_t)(offset + at), .end = (uint32_t)offset + symbols[at].end};
        TRY(BUF_PUSH(tokens, next, err));
    }
    return SCRIM_OK;
}

void word_merger_free(word_merger *merger)
{
    buf_free(&merger->symbols);
    buf_free(&merger->queue);
}
