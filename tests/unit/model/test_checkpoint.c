#include "base/scratch.h"

#include "model/checkpoint.h"

#include <sodium.h>

static void write_settings(void)
{
    assert_true(sodium_init() >= 0 && setenv("SCRIM_HOME", "home", 1) == 0);
    write_at("config.json", 0,
             STR("{\"model_type\":\"qwen3\",\"is_causal\":false,\"hidden_act\":\"silu\",\"num_hidden_layers\":1,"
                 "\"vocab_size\":64,\"hidden_size\":2,\"intermediate_size\":2,\"num_attention_heads\":1,"
                 "\"num_key_value_heads\":1,\"head_dim\":2,\"rope_theta\":10,\"rms_norm_eps\":1e-6,"
                 "\"viterbi_e_bias\":-1.5}"));
    write_at("tokenizer.json", 0,
             STR("{\"pre_tokenizer\":{\"type\":\"ByteLevel\",\"add_prefix_space\":false},"
                 "\"model\":{\"type\":\"BPE\",\"vocab\":{\"a\":0,\"b\":1,\"c\":2},\"merges\":[]}}"));
}

static void the_tokenizer_and_biases_need_no_weights(void **state)
{
    (void)state;
    write_settings();
    CLEANUP(checkpoint_close) checkpoint c = {0};
    assert_ok(checkpoint_open_without_backbone(&c, ".", &err));
    assert_int_equal(c.weights.shape.vocabulary, 3);
    assert_true(c.config.end_bias == -1.5F);
    assert_null(c.weights.heads.labels.data);
}

static void the_heads_need_no_backbone(void **state)
{
    (void)state;
    write_settings();
    str header = STR("{\"score.weight\":{\"dtype\":\"F32\",\"shape\":[38,2],\"data_offsets\":[0,304]},"
                     "\"score.bias\":{\"dtype\":\"F32\",\"shape\":[38],\"data_offsets\":[304,456]}}");
    const float values[3 * 38] = {[75] = 7, [113] = 9};
    write_at(LAYOUT_WEIGHTS, 0, (str){(const char *)&(uint64_t){header.len}, 8});
    write_at(LAYOUT_WEIGHTS, 8, header);
    write_at(LAYOUT_WEIGHTS, 8 + header.len, (str){(const char *)values, sizeof values});

    CLEANUP(checkpoint_close) checkpoint c = {0};
    assert_ok(checkpoint_open_without_backbone(&c, ".", &err));
    float row[3];
    tensor_row(row, c.weights.heads.sensitivity, 0);
    tensor_row(row + 2, c.weights.heads.sensitivity_bias, 0);
    assert_true(row[0] == 0 && row[1] == 7 && row[2] == 9);
    CLEANUP(checkpoint_close) checkpoint whole = {0};
    assert_fails(checkpoint_open(&whole, ".", &err), SCRIM_ERR_MODEL, "no tensor model.embed_tokens.weight");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_tokenizer_and_biases_need_no_weights),
        scratch_test(the_heads_need_no_backbone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
