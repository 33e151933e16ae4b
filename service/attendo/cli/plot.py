"""Draws attention as a heat map, one for each sentence."""

from collections.abc import Sequence
from typing import BinaryIO

from attendo.core.errors import InvalidRequest, needing_extra
from attendo.core.tokenizer import WORD_START
from attendo.schema import SentenceAttention

with needing_extra("plot", "--plot"):
    from matplotlib.figure import Figure

MOST_SENTENCES = 12
FORMATS = ".png", ".svg", ".pdf"
INCHES_PER_TOKEN = 0.25


def draw(sentences: Sequence[SentenceAttention], image: BinaryIO, suffix: str) -> None:
    if suffix.lower() not in FORMATS:
        raise InvalidRequest(f"--plot writes {', '.join(FORMATS)} files.")
    if not 0 < len(sentences) <= MOST_SENTENCES:
        raise InvalidRequest(f"--plot draws 1 to {MOST_SENTENCES} sentences, not {len(sentences)}.")
    heights = [1.5 + INCHES_PER_TOKEN * len(sentence.target_tokens) for sentence in sentences]
    width = 2.5 + INCHES_PER_TOKEN * max(len(sentence.source_tokens) for sentence in sentences)
    figure = Figure((width, sum(heights)), dpi=150, layout="constrained")
    panels = figure.subplots(len(sentences), squeeze=False, height_ratios=heights)[:, 0]
    for axes, sentence in zip(panels, sentences, strict=True):
        cells = axes.imshow(sentence.attention["cross"][0][0], cmap="Blues", vmin=0, vmax=1)
        for axis, tokens in (
            (axes.xaxis, sentence.source_tokens),
            (axes.yaxis, sentence.target_tokens),
        ):
            labels = [token.replace(WORD_START, " ") for token in tokens]
            axis.set_ticks(range(len(labels)), labels, parse_math=False)
        axes.xaxis.tick_top()
        axes.tick_params("x", rotation=90)
    figure.colorbar(cells, ax=list(panels), label="attention", shrink=min(1, 3 / sum(heights)))
    figure.savefig(image, format=suffix[1:].lower())
