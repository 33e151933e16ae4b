"""One backend for each kind of decoder, by the name that a manifest gives it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from attendo.core import graphs
from attendo.engine.backends.recurrent import RecurrentState
from attendo.engine.backends.transformer import TransformerState
from attendo.engine.interface import DecoderState
from attendo.engine.sessions import Sessions


class Backend(NamedTuple):
    state: Callable[[Sessions, int, int], DecoderState]
    """Given the sessions, a number of slots and a beam size."""
    signatures: Mapping[graphs.Graph, graphs.Signature]
    attention: tuple[str, ...]
    """The kinds that such a network has."""


BACKENDS = {
    "transformer": Backend(TransformerState, graphs.TRANSFORMER, ("cross", "encoder", "decoder")),
    "recurrent": Backend(RecurrentState, graphs.RECURRENT, ("cross",)),
}
