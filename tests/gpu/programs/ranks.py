"""For torchrun: each rank launches one kernel, and rank 1 does twice the work."""

import os

import torch

rank: int = int(os.environ["RANK"])
torch.ones((rank + 1) << 20, device="cuda")
torch.cuda.synchronize()
