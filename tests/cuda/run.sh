#!/bin/sh
# Usage: tests/cuda/run.sh [BUILD_FOLDER]
# Builds the GPU's test and benchmark for this host's GPU, and runs the test, plain and under compute-sanitizer.
# It needs only the CUDA toolkit and CMake 3.24.
set -eu

build=${1:-build/gpu}
cmake -S "$(dirname "$0")" -B "$build" --log-level=WARNING -DCMAKE_CUDA_ARCHITECTURES=native
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)"

"$build/test_cuda"
CUDA_VISIBLE_DEVICES=-1 "$build/test_cuda" missing_gpu_is_refused

sanitize() {
    compute-sanitizer --error-exitcode 1 --tool "$@"
}
sanitize memcheck "$build/test_cuda" every_size_agrees other_models_agree every_kernel_agrees
sanitize initcheck "$build/test_cuda" every_kernel_agrees
# It reports hazards inside cuBLASLt's own kernels.
sanitize racecheck --kernel-name-exclude kns=nvjet "$build/test_cuda" every_kernel_agrees
sanitize synccheck "$build/test_cuda" every_kernel_agrees
