"""One step of training, and the schedule of its learning rate."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from attendo.core.arrays import Array
from attendo_model.checkpoint import Network
from attendo_model.training.batches import IGNORED, Example, TrainingBatch, collate
from attendo_model.training.options import Options

WARM_UP = 0.08
"""The share of the run over which the rate rises. It then falls evenly to nothing."""

BANNED = -50.0
"""An output bias below this forbids its token. Learned ones are a few units from zero."""

RIVALS = 1000
"""With a shortlist, these commonest tokens are scored too."""


class Learner:
    def __init__(
        self,
        network: Network,
        device: torch.device,
        options: Options,
        shortlist: Array | None = None,
    ) -> None:
        """Only the parameters that require gradients are changed."""
        self.network = network.to(device)
        self.device = device
        self._options = options
        self._shortlist = None if shortlist is None else torch.tensor(shortlist).long().to(device)
        self.parameters = {name: p for name, p in network.named_parameters() if p.requires_grad}
        retained = self.parameters if options.retention else {}
        self.origins = {name: parameter.detach().clone() for name, parameter in retained.items()}
        self.optimizer = torch.optim.AdamW(self.parameters.values(), betas=(0.9, 0.98), fused=True)
        if device.type == "cuda":
            self._halved = torch.cuda.is_bf16_supported(including_emulation=False)
        else:  # elsewhere bfloat16 is emulated, and slower than float32
            self._halved = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    def step(self, examples: Sequence[Example], progress: float) -> tuple[float, int]:
        """`progress` runs from 0 to 1. Returns the mean loss, and how many tokens it is over."""
        self.network.train()
        loss, tokens = self._loss(collate(examples, self.device))
        self.optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self.parameters.values(), 1.0, foreach=True)
        share = min(progress / WARM_UP + 0.01, (1 - progress) / (1 - WARM_UP))
        self.optimizer.param_groups[0]["lr"] = rate = self._options.learning_rate * max(0.0, share)
        self.optimizer.step()
        # Weight decay, but towards the start: only what the text keeps asking for lasts.
        for name, origin in self.origins.items():
            self.parameters[name].data.lerp_(origin, min(1.0, rate * self._options.retention))
        return loss.item(), tokens

    def _loss(self, batch: TrainingBatch) -> tuple[Tensor, int]:
        real = batch.labels != IGNORED
        weight, bias, labels = self._output_layer(batch.source, batch.labels[real])
        with torch.autocast(self.device.type, torch.bfloat16, self._halved):
            states = self.network(batch.source, batch.inputs, batch.source_mask).states
            logits = nn.functional.linear(states[real], weight, bias)  # [tokens, vocabulary]
        # Smoothing must not ask for a banned token, whose log-probability may be -1e9.
        allowed = None if bias is None else (bias > BANNED).float()
        loss = nn.functional.cross_entropy(
            logits.float(), labels, allowed, label_smoothing=self._options.label_smoothing
        )
        return loss, len(labels)

    def _output_layer(self, source: Tensor, labels: Tensor) -> tuple[Tensor, Tensor | None, Tensor]:
        """The rows that the batch's shortlists have, and the labels' places among them."""
        output = self.network.output
        if self._shortlist is None:
            return output.weight, output.bias, labels
        commonest = torch.arange(min(RIVALS, output.out_features), device=self.device)
        offered = self._shortlist[source.unique()].flatten()
        rows, places = torch.cat([labels, offered, commonest]).unique(return_inverse=True)
        return output.weight[rows], output.bias[rows], places[: len(labels)]
