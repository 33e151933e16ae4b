"""One backend for each kind of decoder, by the name that a manifest gives it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Protocol

from attendo.core.graphs import RECURRENT, SSRU, TRANSFORMER, Graph, Signature
from attendo.engine.backends.recurrent import RecurrentState
from attendo.engine.backends.shortlisted import ShortlistedState
from attendo.engine.backends.ssru import SsruState
from attendo.engine.backends.transformer import TransformerState
from attendo.engine.interface import DecoderState
from attendo.engine.sessions import Sessions


class StateClass(Protocol):
    graphs: tuple[Graph, ...]
    """Those that it runs."""

    def __call__(self, sessions: Sessions, slots: int, beam_size: int) -> DecoderState: ...


class Backend(NamedTuple):
    state: StateClass
    signatures: Mapping[Graph, Signature]
    attention: tuple[Literal["cross", "encoder", "decoder"], ...]
    """The kinds that such a network has."""
    shortlisted: StateClass | None = None
    """Takes the place of `state` in greedy search, if the bundle has a shortlist."""


BACKENDS = {
    "transformer": Backend(TransformerState, TRANSFORMER, ("cross", "encoder", "decoder")),
    "ssru": Backend(SsruState, SSRU, ("cross", "encoder"), ShortlistedState),
    "recurrent": Backend(RecurrentState, RECURRENT, ("cross",)),
}
