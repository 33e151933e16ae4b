"""The choices of a training run. The defaults suit some tens of thousands of sentence pairs."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Options(BaseModel):
    model_config = ConfigDict(frozen=True)

    max_minutes: float | None = Field(
        default=None, gt=0, description="The learning rate's schedule is fitted to this time."
    )
    epochs: float = Field(default=40, gt=0, description="The run also ends after this many.")
    architecture: Literal["transformer", "rnn"] = Field(
        default="transformer", description="Of a new model."
    )
    attention: Literal["none", "dot", "scaled-dot", "bilinear", "additive"] = Field(
        default="bilinear", description="How an RNN scores the source's states."
    )
    positions: Literal["sinusoidal", "learned"] = Field(
        default="sinusoidal", description="How a Transformer knows the order of words."
    )
    width: int = Field(default=256, ge=8, multiple_of=2, description="Of embeddings and states.")
    layers: int | None = Field(
        default=None, ge=1, description="In each stack. 3 in a Transformer and 1 in an RNN."
    )
    heads: int = Field(default=4, ge=1, description="In each of a Transformer's attention blocks.")
    vocabulary_size: int = Field(default=6000, ge=16, description="At most, for both languages.")
    dropout: float = Field(default=0.15, ge=0, lt=1, description="In a new model.")
    label_smoothing: float = Field(default=0.1, ge=0, lt=1, description="Of the loss.")
    batch_tokens: int = Field(default=1200, ge=1, description="In a batch, padding included.")
    learning_rate: float | None = Field(
        default=None, gt=0, description="At its peak. 0.002 for a new model, 0.0005 with --from."
    )
    valid_sentences: int = Field(default=400, ge=1, description="The most to translate for BLEU.")
    device: Literal["auto", "cpu", "cuda"] = Field(default="auto", description="Where to train.")
    seed: int = Field(default=0, description="For the weights and the order of batches.")
