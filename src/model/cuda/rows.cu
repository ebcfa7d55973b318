/* The kernels that take each row by itself. */
#include "model/cuda/launch.cuh"
#include "model/cuda/rope.cuh"

namespace
{

/* With GPU_ROW_STEP and GPU_COLUMN_STEP, a thread for every 8 values of an activation fills whole blocks. */
constexpr int THREADS = 128;

__device__ int thread_number()
{
    return blockIdx.x * THREADS + threadIdx.x;
}

launch_shape threads_for(int n)
{
    return {dim3(steps_in(n, THREADS)), THREADS};
}

__device__ void load_floats(float (&out)[8], const float *from)
{
    float4 low = __ldcg(reinterpret_cast<const float4 *>(from));
    float4 high = __ldcg(reinterpret_cast<const float4 *>(from + 4));
    const float values[8] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    memcpy(out, values, sizeof values);
}

__device__ void load_from_tensor(float (&out)[8], const tensor &t, size_t row, int column)
{
    size_t index = row * t.n_columns + column;
    if (t.type == TENSOR_F32) {
        load_floats(out, static_cast<const float *>(t.data) + index);
        return;
    }
    uint4 packed = load_activations(static_cast<const gpu_half *>(t.data) + index);
    if (t.type == TENSOR_F16) {
        unpack8(out, packed);
        return;
    }
    const uint32_t pairs[4] = {packed.x, packed.y, packed.z, packed.w};
#pragma unroll
    for (int i = 0; i < 8; i++) {
        out[i] = __uint_as_float(i % 2 ? pairs[i / 2] & 0xFFFF0000 : pairs[i / 2] << 16);
    }
}

__device__ float sum_of_squares(const float (&values)[8])
{
    float sum = 0;
#pragma unroll
    for (float value : values) {
        sum += value * value;
    }
    return sum;
}

__global__ void narrow_matrix(gpu_half *out, int run_stride, tensor from, const float *column_scales)
{
    int width = from.n_columns;
    int row = thread_number() / (width / 8), column = thread_number() % (width / 8) * 8;
    float values[8], scales[8];
    load_from_tensor(values, from, row, column);
    load_floats(scales, column_scales + column);
#pragma unroll
    for (int i = 0; i < 8; i++) {
        values[i] *= scales[i];
    }
    size_t out_row = row / GPU_GATE_RUN * run_stride + row % GPU_GATE_RUN;
    *reinterpret_cast<uint4 *>(out + out_row * width + column) = pack8(values, 1.0F);
}

__global__ void embed(gpu_pass p, tensor embeddings)
{
    let_next_kernel_start();
    int index = thread_number() * 8;
    float x[8];
    load_from_tensor(x, embeddings, p.tokens[index / p.shape.hidden].id, index % p.shape.hidden);
    *reinterpret_cast<float4 *>(p.x + index) = {x[0], x[1], x[2], x[3]};
    *reinterpret_cast<float4 *>(p.x + index + 4) = {x[4], x[5], x[6], x[7]};
    *reinterpret_cast<uint4 *>(p.h + index) = pack8(x, NARROWING);
    float squares = sum_across<GPU_COLUMN_STEP / 8>(sum_of_squares(x));
    if (index % GPU_COLUMN_STEP == 0) {
        p.squares[index / GPU_COLUMN_STEP] = squares;
    }
}

/* A warp for each row. */
__global__ void rms_norm(gpu_pass p)
{
    let_next_kernel_start();
    wait_for_earlier_kernels();
    int start = thread_number() / 32 * p.shape.hidden;
    float x[8], squares = 0;
#pragma unroll 4
    for (int column = lane() * 8; column < p.shape.hidden; column += 32 * 8) {
        load_floats(x, p.x + start + column);
        squares += sum_of_squares(x);
    }
    float factor = norm_factor(sum_across<32>(squares), p.shape.hidden, p.shape.norm_eps);
    for (int column = lane() * 8; column < p.shape.hidden; column += 32 * 8) {
        load_floats(x, p.x + start + column);
        *reinterpret_cast<uint4 *>(p.h + start + column) = pack8(x, factor * NARROWING);
    }
}

template <int HEAD_DIM> __global__ void rotate_heads(gpu_pass p, const float *norms)
{
    let_next_kernel_start();
    wait_for_earlier_kernels();
    int n_rotated = p.shape.n_heads + p.shape.n_kv_heads;
    int index = thread_number() / (HEAD_DIM / 16);
    int row = index / n_rotated, head = index % n_rotated;
    gpu_half *values = p.qkv + row * p.shape.qkv_width + head * HEAD_DIM;
    const float *norm = head < p.shape.n_heads ? norms : norms + HEAD_DIM;
    head_norm_then_rope<HEAD_DIM>(p, values, values, norm, p.tokens[row].position);
}

/* gate_up is stored divided by GPU_HEADROOM, like the result. */
__global__ void gate(gpu_pass p)
{
    static_assert(GPU_GATE_RUN == 8);
    let_next_kernel_start();
    wait_for_earlier_kernels();
    int index = thread_number() * 8;
    float gates[8], ups[8];
    unpack8(gates, load_activations(p.gate_up + 2 * index));
    unpack8(ups, load_activations(p.gate_up + 2 * index + 8));
#pragma unroll
    for (int i = 0; i < 8; i++) {
        ups[i] *= silu(gates[i] * GPU_HEADROOM);
    }
    *reinterpret_cast<uint4 *>(p.gated + index) = pack8(ups, 1.0F);
}

constexpr int HEAD_ROWS = 4, HEAD_THREADS = GPU_OUTPUTS / 2 * 32;

__device__ float dot(float4 a, float4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/* A block takes HEAD_ROWS rows, and each of its warps two outputs. `outputs` is across the bus: one write a block. */
__global__ __launch_bounds__(HEAD_THREADS) void heads(gpu_pass p, float *outputs, const float *weights)
{
    __shared__ float results[HEAD_ROWS * GPU_OUTPUTS];
    int width = p.shape.hidden / 4, output = threadIdx.x / 32 * 2;
    const float4 *x = reinterpret_cast<const float4 *>(p.x) + blockIdx.x * HEAD_ROWS * width;
    const float4 *w = reinterpret_cast<const float4 *>(weights) + output * width;
    float sums[HEAD_ROWS][2] = {}, squares[HEAD_ROWS] = {};
#pragma unroll 2
    for (int i = lane(); i < width; i += 32) {
#pragma unroll
        for (int row = 0; row < HEAD_ROWS; row++) {
            float4 values = x[row * width + i];
            squares[row] += dot(values, values);
            sums[row][0] += dot(values, w[i]);
            sums[row][1] += dot(values, w[width + i]);
        }
    }
    const float *biases = weights + GPU_OUTPUTS * p.shape.hidden;
#pragma unroll
    for (int row = 0; row < HEAD_ROWS; row++) {
        float factor = norm_factor(sum_across<32>(squares[row]), p.shape.hidden, p.shape.norm_eps);
        float first = sum_across<32>(sums[row][0]), second = sum_across<32>(sums[row][1]);
        if (lane() < 2) {
            results[row * GPU_OUTPUTS + output + lane()] = (lane() ? second : first) * factor + biases[output + lane()];
        }
    }
    __syncthreads();
    if (threadIdx.x < HEAD_ROWS * GPU_OUTPUTS) {
        outputs[blockIdx.x * HEAD_ROWS * GPU_OUTPUTS + threadIdx.x] = results[threadIdx.x];
    }
}

/* For a kernel that must not start early. */
gpu_device in_turn(gpu_device device)
{
    device.overlaps_kernels = false;
    return device;
}

} // namespace

scrim_status gpu_compiled_capability(int *out, scrim_error *err)
{
    cudaFuncAttributes attributes;
    TRY(gpu_status(cudaFuncGetAttributes(&attributes, embed), err));
    *out = attributes.ptxVersion;
    return SCRIM_OK;
}

scrim_status gpu_narrow_matrix(const gpu_device *device, gpu_half *out, int run_stride, tensor from,
                               const float *column_scales, scrim_error *err)
{
    launch_shape shape = threads_for(from.n_rows * from.n_columns / 8);
    return launch(in_turn(*device), narrow_matrix, shape, err, out, run_stride, from, column_scales);
}

scrim_status gpu_embed(const gpu_pass *p, tensor embeddings, scrim_error *err)
{
    return launch(in_turn(p->device), embed, threads_for(p->n_rows * p->shape.hidden / 8), err, *p, embeddings);
}

scrim_status gpu_rms_norm(const gpu_pass *p, scrim_error *err)
{
    return launch(p->device, rms_norm, threads_for(p->n_rows * 32), err, *p);
}

scrim_status gpu_head_norm_then_rope(const gpu_pass *p, const gpu_layer *w, scrim_error *err)
{
    const gpu_shape &s = p->shape;
    launch_shape shape = threads_for(p->n_rows * (s.n_heads + s.n_kv_heads) * s.head_dim / 16);
    return launch(p->device, s.head_dim == 64 ? rotate_heads<64> : rotate_heads<128>, shape, err, *p, w->head_norms);
}

scrim_status gpu_gate(const gpu_pass *p, scrim_error *err)
{
    return launch(p->device, gate, threads_for(p->n_rows * p->shape.ffn / 8), err, *p);
}

scrim_status gpu_heads(const gpu_pass *p, float *outputs, const float *weights, scrim_error *err)
{
    /* It reads x through the L1 cache, since all its warps want the same rows. */
    return launch(in_turn(p->device), heads, {dim3(p->n_rows / HEAD_ROWS), HEAD_THREADS}, err, *p, outputs, weights);
}
