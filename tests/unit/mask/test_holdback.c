#include "random_findings.h"

#include "mask/holdback.h"
#include "mask/plan.h"

#include <sodium.h>

#define NAME "PERSON_K7M2Q9XA4T"
#define CARD "ACCOUNT_0B5ZZ3WXY8"
#define SITE "URL_9H3D2C1B0A"
#define IMAGE "![a](https://h.example/"

typedef struct {
    placeholder name;
    str value;
} entry;

typedef struct {
    buf entries;
    size_t n_sure; /* look-ups of what was not issued */
    size_t n_unsure;
} issued;

static void issue(issued *known, placeholder name, str value)
{
    entry e = {name, value};
    assert_ok(BUF_PUSH(&known->entries, e, &err));
}

static void issued_free(issued *known)
{
    buf_free(&known->entries);
}

static placeholder name_of(str value, placeholder_tag tag, scrim_style style)
{
    unsigned char hash[PLACEHOLDER_HASH_BYTES];
    (void)crypto_generichash(hash, sizeof hash, (const unsigned char *)value.ptr, value.len, NULL, 0);
    return style == SCRIM_STYLE_UUID ? placeholder_uuid(hash) : placeholder_keyed(tag, hash);
}

static placeholder odile_uuid(void)
{
    return name_of(STR("Odile"), SCRIM_PERSON, SCRIM_STYLE_UUID);
}

static issued usual(void)
{
    issued known = {0};
    issue(&known, (placeholder){NAME}, STR("Odile"));
    issue(&known, (placeholder){CARD}, STR("4532"));
    issue(&known, (placeholder){SITE}, STR("https://varnek.example"));
    issue(&known, odile_uuid(), STR("Odile"));
    return known;
}

static scrim_status look_up(void *context, buf *value, const placeholder *name, bool surely_ours, scrim_error *error)
{
    issued *known = context;
    for (size_t i = 0; i < BUF_COUNT(&known->entries, entry); i++) {
        const entry *e = &BUF_ITEMS(&known->entries, entry)[i];
        if (strcmp(e->name.text, name->text) == 0) {
            return buf_append(value, e->value, error);
        }
    }
    *(surely_ours ? &known->n_sure : &known->n_unsure) += 1;
    return SCRIM_OK;
}

static holdback opened(issued *known, scrim_style style)
{
    return (holdback){.style = style, .look_up = look_up, .context = known};
}

/* Putting back what the model wrote at each restoration gives all that it wrote. */
static void assert_restorations_fit(const holdback *h)
{
    CLEANUP(buf_free) buf undone = {0};
    size_t at = 0;
    for (size_t i = 0; i < BUF_COUNT(&h->restorations, restoration); i++) {
        const restoration *r = &BUF_ITEMS(&h->restorations, restoration)[i];
        assert_ok(buf_append(&undone, str_slice(buf_view(&h->restored), at, r->start), &err));
        assert_ok(buf_append(&undone, str_slice(buf_view(&h->written), r->written_start, r->written_end), &err));
        at = r->end;
    }
    assert_ok(buf_append(&undone, str_slice(buf_view(&h->restored), at, h->restored.len), &err));
    assert_str_equal(buf_view(&undone), buf_view(&h->written));
}

/* Feeds `first_bytes`, then pieces of `piece_bytes`. */
static buf restore_cut(holdback fresh, str text, size_t first_bytes, size_t piece_bytes)
{
    CLEANUP(holdback_free) holdback h = fresh;
    buf out = {0};
    for (size_t at = 0, end = step_forward(text, 0, first_bytes); at < text.len;) {
        assert_ok(holdback_feed(&h, &out, str_slice(text, at, end), &err));
        at = end;
        end = step_forward(text, at, piece_bytes);
    }
    assert_ok(holdback_finish(&h, &out, &err));
    assert_str_equal(buf_view(&h.restored), buf_view(&out));
    assert_restorations_fit(&h);
    return out;
}

static void assert_at_every_cut(holdback fresh, str text, str expected)
{
    for (size_t cut = 0; cut <= text.len; cut++) {
        CLEANUP(buf_free) buf out = restore_cut(fresh, text, cut, cut == 0 ? 1 : text.len);
        assert_str_equal(buf_view(&out), expected);
    }
}

typedef struct {
    const char *written;
    const char *restored; /* NULL if it stays */
} example;

static void assert_examples(const example *examples, size_t n_examples, scrim_style style)
{
    CLEANUP(issued_free) issued known = usual();
    for (const example *e = examples; e < examples + n_examples; e++) {
        assert_at_every_cut(opened(&known, style), str_from(e->written),
                            str_from(e->restored != NULL ? e->restored : e->written));
    }
}

static void keyed_spellings_are_restored(void **state)
{
    (void)state;
    static const example examples[] = {
        {"Hi [" NAME "], é", "Hi Odile, é"},
        {"[ person_k7m2q9xa4t ] x[person_k7m2q9xa4t]", "Odile xOdile"},
        {"\\[PERSON\\_K7M2Q9XA4T\\] &lt;" NAME "&gt; %5B" NAME "%5D", "Odile Odile Odile"},
        {"C:\\[" NAME "]\\app", "C:\\Odile\\app"},
        {"/home/" NAME "/x get" NAME "2 PERSON\\_K7M2Q9XA4T", "/home/Odile/x getOdile2 Odile"},
        {"[" NAME ", 1]", "[Odile, 1]"},
        {"{\"a\": \"[" CARD "#]\", \"b\": \"[" CARD "]\"}", "{\"a\": 4532, \"b\": \"4532\"}"},
        {"[" NAME "2] [" NAME "22] [PERSON_K7M2Q9XA4]", NULL},
        {"[PERSON_1] [PERSON_K7M2Q9XA4V] person_k7m2q9xa4t see [PE", NULL},
    };
    assert_examples(examples, COUNT(examples), SCRIM_STYLE_KEYED);
}

static void only_the_shapes_of_one_style_are_restored(void **state)
{
    (void)state;
    placeholder uuid = odile_uuid();
    CLEANUP(buf_free) buf both = {0};
    CLEANUP(buf_free) buf keyed_restored = {0};
    assert_ok(buf_printf(&both, &err, "[" NAME "] %s %s", uuid.text, placeholder_spell_number(&uuid, true).text));
    assert_ok(buf_printf(&keyed_restored, &err, "Odile%s", strchr(both.ptr, ' ')));
    assert_examples(&(example){both.ptr, "[" NAME "] Odile Odile"}, 1, SCRIM_STYLE_UUID);
    assert_examples(&(example){both.ptr, keyed_restored.ptr}, 1, SCRIM_STYLE_KEYED);
}

static void only_what_could_begin_a_placeholder_waits(void **state)
{
    (void)state;
    static const example given_at_once[] = {
        {"Hello ", NULL},
        {"a cafe 12", NULL},
        {"OK", NULL},
        {"[PERSON_1]", NULL},
        {"<div", NULL},
        {"\"x", NULL},
        {"a [" NAME "]", "a Odile"},
        {NAME, "Odile"},
        {"Hi [PE", "Hi "},
        {"so I", "so "},
        {"a: \"", "a: "},
        {"a\\", "a"},
        {"ID_O", NULL},
    };
    CLEANUP(issued_free) issued known = usual();
    for (const example *e = given_at_once; e < given_at_once + COUNT(given_at_once); e++) {
        CLEANUP(holdback_free) holdback h = opened(&known, SCRIM_STYLE_KEYED);
        CLEANUP(buf_free) buf out = {0};
        assert_ok(holdback_feed(&h, &out, str_from(e->written), &err));
        assert_str_equal(buf_view(&out), str_from(e->restored != NULL ? e->restored : e->written));
    }
}

static void assert_stays(holdback fresh, str text)
{
    CLEANUP(buf_free) buf out = restore_cut(fresh, text, 0, 1);
    assert_str_equal(buf_view(&out), text);
}

static void only_a_spelling_that_no_text_has_is_surely_ours(void **state)
{
    (void)state;
    issued none = {0};
    str unsure = STR(NAME " [person_k7m2q9xa4t] [PHONE_4155550100] [ID_ISO8601DAY]");
    assert_stays(opened(&none, SCRIM_STYLE_KEYED), unsure);
    assert_int_equal(none.n_unsure, 4);
    assert_int_equal(none.n_sure, 0);
    str sure = STR("[" NAME "] <" NAME "> [" NAME "2] [ID_K7M2Q9XA4] [ID_1A2B3C4D] [ID_IDENTIFIER] USER_ID_1234567890");
    assert_stays(opened(&none, SCRIM_STYLE_KEYED), sure);
    placeholder uuid = odile_uuid();
    assert_stays(opened(&none, SCRIM_STYLE_UUID), str_from(uuid.text));
    assert_int_equal(none.n_unsure, 4);
    assert_int_equal(none.n_sure, 5);
}

static void nothing_is_restored_in_the_url_of_a_remote_image(void **state)
{
    (void)state;
    static const example examples[] = {
        {"![[" NAME "]](https://h.example/a(1)?q=[" NAME "]) " NAME,
         "![Odile](https://h.example/a(1)?q=[" NAME "]) Odile"},
        {"[![CI](HTTP://h.example/" NAME ")](https://h.example/" NAME ")",
         "[![CI](HTTP://h.example/" NAME ")](https://h.example/Odile)"},
        {"![a\\]]( <//h.example/a " NAME ">)", NULL},
        {"![a][1]\n```\n```\n[1]: https://h.example/" NAME, NULL},
        {"![a]([" SITE "].h.example/)", NULL},
        {"<IMG alt='" NAME "' src = \"https://h.example/a " NAME "\">" NAME,
         "<IMG alt='Odile' src = \"https://h.example/a " NAME "\">Odile"},
        {"<img src=//h.example/" NAME ">" NAME, "<img src=//h.example/" NAME ">Odile"},
        {"```\nx\n```\r\n" IMAGE NAME ")", NULL},
        {"```x```\n" IMAGE NAME ")", NULL},
        {"~~~\n```\n~~~\n" IMAGE NAME ")", NULL},
        {"- a\n  ```\n" IMAGE NAME ")", NULL},
    };
    assert_examples(examples, COUNT(examples), SCRIM_STYLE_KEYED);
}

static void what_no_viewer_fetches_is_restored(void **state)
{
    (void)state;
    static const example examples[] = {
        {"![a](a.png)\n[1]: https://h.example/" NAME, "![a](a.png)\n[1]: https://h.example/Odile"},
        {"vec![f](" NAME ")", "vec![f](Odile)"},
        {"if (![a].includes(\"https://h.example/" NAME "\"))", "if (![a].includes(\"https://h.example/Odile\"))"},
        {"vec![1]; [a](https://h.example/" NAME ")", "vec![1]; [a](https://h.example/Odile)"},
        {"![a](/home/" NAME "/a.png) <img src=\"" NAME ".png\">", "![a](/home/Odile/a.png) <img src=\"Odile.png\">"},
        {"<img><a href=\"https://h.example/" NAME "\">", "<img><a href=\"https://h.example/Odile\">"},
        {"````md\n```\n" IMAGE NAME ")", "````md\n```\n" IMAGE "Odile)"},
    };
    assert_examples(examples, COUNT(examples), SCRIM_STYLE_KEYED);
    CLEANUP(issued_free) issued known = usual();
    holdback in_call = opened(&known, SCRIM_STYLE_KEYED);
    in_call.in_tool_call = true;
    assert_at_every_cut(in_call, STR(IMAGE NAME ")"), STR(IMAGE "Odile)"));
}

static scrim_status refuse(void *context, buf *value, const placeholder *name, bool surely_ours, scrim_error *error)
{
    (void)context, (void)value, (void)surely_ours;
    return error_set(error, SCRIM_ERR_ARGUMENT, "%s is lost", name->text);
}

static void a_failed_look_up_gives_nothing_out(void **state)
{
    (void)state;
    CLEANUP(holdback_free) holdback h = {.style = SCRIM_STYLE_KEYED, .look_up = refuse};
    buf out = {0};
    assert_fails(holdback_feed(&h, &out, STR("a [" NAME "] b"), &err), SCRIM_ERR_ARGUMENT, NAME " is lost");
    assert_int_equal(out.len, 0);
}

/* Placeholders and their parts. With `images`, also the parts of images and fences. */
static buf random_text(size_t min_bytes, bool images, uint64_t *seed)
{
    placeholder uuid = odile_uuid();
    spelling number = placeholder_spell_number(&uuid, true);
    placeholder head = uuid;
    head.text[UUID_HEAD_BYTES + 4] = '\0';
    const char *const parts[] = {
        IMAGE,
        "![",
        "](",
        "<img src=",
        "\n```",
        SITE,
        "[",
        "]",
        "<",
        ">",
        "\\",
        "\"",
        "#",
        "_",
        " ",
        "\n",
        "%5B",
        "%5D",
        "%5",
        "&lt;",
        "&gt;",
        "&quot;",
        "PERSON",
        "person",
        "DATE",
        "ID_",
        "K7M2Q9XA4T",
        "k7m2q9xa4t",
        "123456",
        NAME,
        ("[" NAME "]"),
        CARD,
        ("[" CARD),
        "#]\"",
        "[PERSON_1]",
        uuid.text,
        head.text,
        number.text,
        "a",
        "-",
        ")",
        "森",
        "'",
    };
    enum { N_IMAGE_PARTS = 6 };
    uint32_t first = images ? 0 : N_IMAGE_PARTS;
    buf text = {0};
    while (text.len < min_bytes) {
        assert_ok(buf_append(&text, str_from(parts[first + random_below(seed, COUNT(parts) - first)]), &err));
    }
    return text;
}

static const scrim_style styles[] = {SCRIM_STYLE_KEYED, SCRIM_STYLE_UUID};

static void any_cutting_gives_the_same_as_none(void **state)
{
    (void)state;
    uint64_t seed = 1;
    CLEANUP(issued_free) issued known = usual();
    for (size_t i = 0; i < 400; i++) {
        holdback fresh = opened(&known, styles[i % 2]);
        CLEANUP(buf_free) buf text = random_text(150, true, &seed);
        CLEANUP(buf_free) buf uncut = restore_cut(fresh, buf_view(&text), text.len, 1);
        assert_at_every_cut(fresh, buf_view(&text), buf_view(&uncut));
    }
}

static buf mask_at_random(issued *known, str text, scrim_style style, uint64_t *seed)
{
    CLEANUP(buf_free) buf findings = random_findings(text, 120, seed).findings;
    CLEANUP(buf_free) buf edits = {0};
    assert_ok(plan_for_replies(&edits, text, &findings, style, &err));
    buf masked = {0};
    size_t at = 0;
    for (size_t i = 0; i < BUF_COUNT(&edits, edit); i++) {
        const edit *e = &BUF_ITEMS(&edits, edit)[i];
        placeholder name = name_of(str_slice(text, e->start, e->end), e->tag, style);
        issue(known, name, str_slice(text, e->start, e->end));
        assert_ok(buf_append(&masked, str_slice(text, at, e->start), &err));
        assert_ok(buf_printf(&masked, &err, "%s", placeholder_spell(&name, SCRIM_FORMAT_TEXT).text));
        at = e->end;
    }
    assert_ok(buf_append(&masked, str_slice(text, at, text.len), &err));
    return masked;
}

static void the_round_trip_is_exact_and_looks_up_only_what_was_issued(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t i = 0; i < 2000; i++) {
        CLEANUP(issued_free) issued known = usual();
        CLEANUP(buf_free) buf text = random_text(600, false, &seed);
        CLEANUP(buf_free) buf masked = mask_at_random(&known, buf_view(&text), styles[i % 2], &seed);
        CLEANUP(buf_free) buf back = restore_cut(opened(&known, styles[i % 2]), buf_view(&masked), 0, 1 + i % 37);
        assert_str_equal(buf_view(&back), buf_view(&text));
        assert_int_equal(known.n_sure + known.n_unsure, 0);
    }
}

static void shapes_of_other_styles_are_no_literals(void **state)
{
    (void)state;
    const buf no_findings = {0};
    str text = STR("[PERSON_1] <URL_2> %5BID_1 " NAME);
    CLEANUP(buf_free) buf edits = {0};
    assert_ok(plan_for_replies(&edits, text, &no_findings, SCRIM_STYLE_UUID, &err));
    assert_int_equal(edits.len, 0);
    assert_ok(plan_for_replies(&edits, text, &no_findings, SCRIM_STYLE_KEYED, &err));
    assert_int_equal(BUF_COUNT(&edits, edit), 1);
    assert_str_equal(str_slice(text, BUF_ITEMS(&edits, edit)->start, BUF_ITEMS(&edits, edit)->end), STR(NAME));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keyed_spellings_are_restored),
        cmocka_unit_test(only_the_shapes_of_one_style_are_restored),
        cmocka_unit_test(only_what_could_begin_a_placeholder_waits),
        cmocka_unit_test(only_a_spelling_that_no_text_has_is_surely_ours),
        cmocka_unit_test(nothing_is_restored_in_the_url_of_a_remote_image),
        cmocka_unit_test(what_no_viewer_fetches_is_restored),
        cmocka_unit_test(a_failed_look_up_gives_nothing_out),
        cmocka_unit_test(any_cutting_gives_the_same_as_none),
        cmocka_unit_test(the_round_trip_is_exact_and_looks_up_only_what_was_issued),
        cmocka_unit_test(shapes_of_other_styles_are_no_literals),
    };
    return sodium_init() < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
