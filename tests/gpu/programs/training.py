"""A PyTorch training loop: training.py MODE STEPS. It prints the last loss and the time of a step."""

import sys
import time

import torch

mode, steps = sys.argv[1], int(sys.argv[2])
torch.manual_seed(0)
layer = torch.nn.TransformerEncoderLayer(256, 4, 512, dropout=0.0, batch_first=True).cuda()
optimizer = torch.optim.SGD(layer.parameters(), lr=0.01)
batch = torch.randn(8, 64, 256, device="cuda")


def step():
    optimizer.zero_grad()
    loss = layer(batch).square().mean()
    loss.backward()
    optimizer.step()
    return loss


step()
if mode == "profiler":
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]):
        step()
if mode == "graph":
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        scaled = (batch * 2).sin()
    for _ in range(10):
        graph.replay()

torch.cuda.synchronize()
torch.cuda.profiler.start()
start = time.perf_counter()
with torch.cuda.nvtx.range("training"):
    for _ in range(steps):
        last = step()
torch.cuda.synchronize()
print(f"{last.item():.4f}")
print(f"step: {(time.perf_counter() - start) / steps * 1000:.1f} ms", file=sys.stderr)
torch.cuda.profiler.stop()
