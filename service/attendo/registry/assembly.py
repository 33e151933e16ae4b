"""Makes an int8 bundle of a Firefox model with no torch: its weights are laid out beside graphs
that were exported without any. `attendo_export.templates` makes those.
"""

import json
import zipfile
from pathlib import Path

import numpy as np

from attendo.core import firefox
from attendo.core.arrays import Array
from attendo.core.bundle import (
    SHORTLIST,
    VOCABULARY,
    WEIGHTS,
    Alignment,
    Architecture,
    Bundle,
    Manifest,
)
from attendo.core.framing import LanguageTokens
from attendo.core.languages import language_of
from attendo.core.publishing import publishing
from attendo.core.weights_file import PAGE, WeightsWriter
from attendo.engine.probe import probe
from attendo.engine.runner import ModelRunner

NEEDS = "needs.json"
"""In a template: for each graph's file, the tensors that it names."""

PREFIX = "network."
"""Of a tensor's name in a graph."""

_ONNX_TYPES = {"float32": 1, "int8": 3, "int32": 6}


def template_path(shape: firefox.Shape) -> Path:
    return Path(__file__).with_name("templates") / f"{'-'.join(map(str, shape))}.zip"


def assemble(model: firefox.FirefoxModel, manifest: Manifest, output: Path) -> None:
    with publishing(output) as folder, zipfile.ZipFile(template_path(model.shape)) as template:
        weights = WeightsWriter(folder)
        tensors = {PREFIX + n: _initializer(PREFIX + n, t, weights) for n, t in model.tensors()}
        for name, needed in json.loads(template.read(NEEDS)).items():
            # Protocol buffers that follow one another are merged, so the graph gains these.
            graph = _field(7, b"".join(_field(5, tensors[tensor]) for tensor in needed))
            (folder / name).write_bytes(template.read(name) + graph)
        model.source_vocabulary.write(folder / VOCABULARY.format(side="source"), "source")
        if model.target_vocabulary is not model.source_vocabulary:
            model.target_vocabulary.write(folder / VOCABULARY.format(side="target"), "target")
        if model.shortlist is not None:
            np.save(folder / SHORTLIST, model.shortlist)
        draft = Bundle.draft(folder, manifest)
        draft.seal(probe(ModelRunner(draft)))


def describe(
    model: firefox.FirefoxModel, pair: tuple[str, str], name: str, revision: str | None
) -> Manifest:
    """`pair` is in Mozilla's tags."""
    shape, (sources, targets) = model.shape, map(firefox.languages, pair)
    return Manifest(
        source=name,
        revision=revision,
        licence=firefox.LICENCE,
        precision="int8",
        network=Architecture(
            kind="ssru",
            encoder_layers=shape.encoder_layers,
            decoder_layers=shape.decoder_layers,
            heads=shape.heads,
            head_size=shape.width // shape.heads,
            cache_type="float32",
            fused=True,
        ),
        alignment=Alignment(heads=[model.alignment_head], delay=0),
        sources=dict.fromkeys(map(language_of, sources), firefox.SOURCE_TOKENS),
        targets=dict.fromkeys([*map(language_of, targets), *targets], LanguageTokens()),
        start_token=firefox.END_TOKEN,
        end_token=firefox.END_TOKEN,
        max_source_tokens=firefox.MAX_POSITIONS,
        max_target_tokens=firefox.MAX_POSITIONS,
        length_penalty=1.0,
        early_stopping=True,
        tuning=firefox.TUNING,
        files={},
    )


def _initializer(name: str, tensor: Array, weights: WeightsWriter) -> bytes:
    """ONNX's TensorProto. Its own library would add a quarter to the install for these fields."""
    fields = [_field(1, size) for size in tensor.shape]
    fields += _field(2, _ONNX_TYPES[tensor.dtype.name]), _field(8, name.encode())
    if tensor.nbytes < PAGE:
        return b"".join([*fields, _field(9, tensor.tobytes())])
    place = {"location": WEIGHTS, "offset": weights.add(tensor.tobytes()), "length": tensor.nbytes}
    for key, value in place.items():
        fields.append(_field(13, _field(1, key.encode()) + _field(2, str(value).encode())))
    return b"".join([*fields, _field(14, 1)])  # 1 says that the data is external


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
