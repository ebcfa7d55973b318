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

for tool in memcheck initcheck synccheck racecheck; do
    compute-sanitizer --tool "$tool" --error-exitcode 1 "$build/test_cuda" every_size_agrees other_models_agree
done
