"""One step of training, and the schedule of its learning rate."""

from collections.abc import Sequence

import torch
from torch import nn

from attendo_model.checkpoint import Network
from attendo_model.training.batches import IGNORED, Example, collate

WARM_UP = 0.08
"""The share of the run over which the rate rises. It then falls evenly to nothing."""


class Learner:
    def __init__(
        self, network: Network, device: torch.device, rate: float, label_smoothing: float
    ) -> None:
        self.network = network.to(device)
        self.device = device
        self._rate = rate
        self._label_smoothing = label_smoothing
        self.optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), fused=True)
        if device.type == "cuda":
            self._halved = torch.cuda.is_bf16_supported(including_emulation=False)
        else:  # elsewhere bfloat16 is emulated, and slower than float32
            self._halved = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def step(self, examples: Sequence[Example], progress: float) -> tuple[float, int]:
        """`progress` runs from 0 to 1. Returns the mean loss, and how many tokens it is over."""
        batch = collate(examples, self.device)
        self.network.train()
        with torch.autocast(self.device.type, torch.bfloat16, self._halved):
            states = self.network(batch.source, batch.inputs, batch.source_mask).states
            real = batch.labels != IGNORED
            logits = self.network.output(states[real])  # [tokens, vocabulary]
        loss = nn.functional.cross_entropy(
            logits.float(), batch.labels[real], label_smoothing=self._label_smoothing
        )
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        share = min(progress / WARM_UP + 0.01, (1 - progress) / (1 - WARM_UP))
        self.optimizer.param_groups[0]["lr"] = self._rate * max(0.0, share)
        self.optimizer.step()
        return loss.item(), len(logits)
