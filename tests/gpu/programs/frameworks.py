"""Runs kernels of many kinds from PyTorch and Triton, and prints a hash of each result."""

import hashlib

import torch
import triton
import triton.language as tl


@triton.jit
def multiply(a, b, c, size: tl.constexpr, tile: tl.constexpr):
    rows = tl.program_id(0) * tile + tl.arange(0, tile)
    columns = tl.program_id(1) * tile + tl.arange(0, tile)
    total = tl.zeros((tile, tile), tl.float32)
    for start in range(0, size, 32):
        inner = start + tl.arange(0, 32)
        total += tl.dot(tl.load(a + rows[:, None] * size + inner), tl.load(b + inner[:, None] * size + columns))
    tl.store(c + rows[:, None] * size + columns, total)


def show(result: torch.Tensor) -> None:
    print(hashlib.sha1(result.detach().float().cpu().numpy().tobytes()).hexdigest())


torch.manual_seed(1)
x = torch.randn(256, 256, device="cuda", requires_grad=True)
half = x.detach().half()
image = x.view(4, 4, 64, 64)
results = [
    x.softmax(1),
    x.sum(0),
    x.sort(1).values,
    x.topk(5).values,
    x.cumsum(1),
    x[x > 1],
    x @ x,
    half @ half,
    torch.cat([x, x.t()]).erfinv(),
    torch.nn.functional.layer_norm(x, (256,)),
    torch.nn.functional.max_pool2d(image, 3),
    torch.nn.functional.interpolate(image, scale_factor=1.5, mode="bicubic"),
    torch.fft.fft(x).abs(),
]
for result in results:
    show(result)
(results[0] * results[9]).sum().backward()
show(x.grad)
for tile in (32, 64):
    product = torch.empty(256, 256, device="cuda")
    multiply[(256 // tile, 256 // tile)](half, half, product, 256, tile)
    show(product)
