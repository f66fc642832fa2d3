"""Kernels that are compiled while the program runs: jit.py MODE."""

import os
import sys

mode = sys.argv[1]

if mode == "triton":
    import torch
    import triton
    import triton.language as tl

    @triton.jit
    def masked_copy(source, target, count, BLOCK: tl.constexpr):
        index = tl.arange(0, BLOCK)
        tl.store(target + index, tl.load(source + index, mask=index < count, other=0))

    ones = torch.ones(128, device="cuda")
    copy = torch.empty_like(ones)
    masked_copy[(1,)](ones, copy, 99, BLOCK=128)
    assert copy.sum().item() == 99

if mode == "compile":
    import torch

    fused = torch.compile(lambda x: (x.sin() + 1).relu(), options={"compile_threads": 1})
    assert fused(torch.zeros(1000, device="cuda")).sum().item() == 1000

if mode == "numba":
    import numpy
    numpy.row_stack = numpy.vstack  # some versions of Numba need it, and NumPy has dropped it
    from numba import cuda

    @cuda.jit(lineinfo=True)
    def count_up(out):
        for _ in range(cuda.threadIdx.x + 1):
            out[cuda.threadIdx.x] = out[cuda.threadIdx.x] * 0.5 + 1

    out = cuda.to_device(numpy.zeros(32))
    count_up[1, 32](out)
    assert out.copy_to_host()[0] == 1

if mode == "cupy":
    import cupy

    # Two programs of one name and size come from one file, which is gone before either runs.
    kernels = []
    for value in (1, 2):
        path = os.path.abspath("generated.cu")
        with open(path, "w") as file:
            file.write(f'extern "C" __global__ void fill(int* out) {{ out[threadIdx.x] = {value}; }}\n')
        kernels.append(cupy.RawKernel(f'#include "{path}"  // {value}\n', "fill", options=("-lineinfo",)))
        kernels[-1].compile()
        os.remove(path)
    out = cupy.zeros(32, dtype=cupy.int32)
    for kernel in kernels:
        kernel((1,), (32,), (out,))
    assert out.get()[0] == 2
