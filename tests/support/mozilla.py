"""Files as Mozilla writes them, with random weights, and a mirror that holds them."""

import gzip
import hashlib
import io
import json
import struct

import numpy as np
import sentencepiece
import yaml

from tests.support import sentences


def learn_splitter(size):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences.ALL), model_writer=model, vocab_size=size,
        eos_id=0, unk_id=1, bos_id=-1, minloglevel=2,
    )  # fmt: skip
    return model.getvalue()


def model_file(shape, vocabulary_size, *, split=False, seed=0):
    random, width, items = np.random.default_rng(seed), shape.width, []

    def vector(name, size, mean=0.0, spread=0.1):
        items.append((name, 0x404, (1, size), random.normal(mean, spread, size).astype("<f4")))

    def matrix(name, rows, columns, spread):
        values = np.clip(random.standard_normal(rows * columns, np.float32) * 30, -127, 127)
        content = values.astype(np.int8).tobytes() + struct.pack("<f", 30 / spread)
        items.append((name, 0x4101, (rows, columns), content))

    def linear(prefix, part, inputs=width, outputs=width, gain=0.5):
        matrix(f"{prefix}W{part}", inputs, outputs, gain * inputs**-0.5)
        vector(f"{prefix}W{part}_QuantMultA", 1, 25, 0)
        if part:
            vector(f"{prefix}b{part}", outputs)

    def norm(prefix):
        vector(f"{prefix}_ln_scale", width, 1)
        vector(f"{prefix}_ln_bias", width)

    for stack, depth in ("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers):
        for layer in (f"{stack}_l{index + 1}" for index in range(depth)):
            attention = f"{layer}_{'self' if stack == 'encoder' else 'context'}_"
            for part in "qkvo":
                linear(attention, part, gain=1 if stack == "decoder" else 0.5)
            norm(f"{attention}Wo")
            linear(f"{layer}_ffn_", "1", outputs=shape.feed_forward_width, gain=1)
            linear(f"{layer}_ffn_", "2", inputs=shape.feed_forward_width, gain=2)
            norm(f"{layer}_ffn_ffn")
            if stack == "decoder":
                linear(f"{layer}_rnn_", "", gain=2)
                linear(f"{layer}_rnn_", "f", gain=2)
                norm(f"{layer}_rnn_ffn")
    for name in ["encoder_Wemb", "decoder_Wemb"] if split else ["Wemb"]:
        matrix(name, vocabulary_size, width, width**-0.5)
    items.append((f"{name}_QuantMultA", 0x4101, (1, 1), struct.pack("<bf", 127, 127 / 25)))
    if not split:
        vector("none_QuantMultA", 1, 25, 0)
    vector("decoder_ff_logit_out_b", vocabulary_size)

    settings = {
        "type": "transformer", "dim-emb": width, "transformer-dim-ffn": shape.feed_forward_width,
        "enc-depth": shape.encoder_layers, "dec-depth": shape.decoder_layers,
        "transformer-heads": shape.heads, "dim-vocabs": [vocabulary_size] * 2,
        "tied-embeddings-all": not split, "tied-embeddings": split, "dec-cell": "ssru",
        "transformer-decoder-autoreg": "rnn", "transformer-preprocess": "",
        "transformer-postprocess": "dan", "transformer-ffn-activation": "relu",
    }  # fmt: skip
    text = yaml.safe_dump(settings).encode() + b"\0"
    return _pack([*items, ("special:model.yml", 0x101, (len(text),), text)])


def _pack(items):
    headers, names, shapes, contents = [], [], [], []
    for name, kind, shape, content in items:
        content = bytes(content)
        contents.append(content if kind == 0x101 else content + bytes(-len(content) % 256))
        names.append(name.encode() + b"\0")
        shapes.append(struct.pack(f"<{len(shape)}i", *shape))
        headers.append(struct.pack("<4Q", len(names[-1]), kind, len(shape), len(contents[-1])))
    head = b"".join([struct.pack("<2Q", 1, len(items)), *headers, *names, *shapes])
    padding = -(len(head) + 8) % 256
    return b"".join([head, struct.pack("<Q", padding), bytes(padding), *contents])


def shortlist_file(source_size, target_size, each):
    ids = np.random.default_rng(0).integers(target_size, size=source_size * each)
    header = struct.pack("<6Q", 0xF11A48D5013417F5, 0, 50, each, source_size + 1, len(ids))
    offsets = np.arange(source_size + 1) * each
    return header + offsets.astype("<u8").tobytes() + ids.astype("<u4").tobytes()


def write_model(folder, shape, *, split=False, size=130):
    """Most of the model's tokens have a piece, and some are on no shortlist."""
    folder.mkdir(exist_ok=True)
    (folder / "model.ende.intgemm.alphas.bin").write_bytes(model_file(shape, size, split=split))
    (folder / "lex.50.50.ende.s2t.bin").write_bytes(shortlist_file(size, size, 1))
    for name, pieces in ({"srcvocab": 70, "trgvocab": 60} if split else {"vocab": 70}).items():
        (folder / f"{name}.ende.spm.gz").write_bytes(gzip.compress(learn_splitter(pieces)))
    return folder


def write_mirror(folder, shape, pairs):
    """Every pair has the same files."""
    model = model_file(shape, 130)
    files = {
        "model": model,
        "vocab": learn_splitter(70),
        "lexicalShortlist": shortlist_file(130, 130, 1),
    }
    for name in "db", "models":
        (folder / name).mkdir(parents=True)
    for kind, content in files.items():
        (folder / f"models/{kind}.gz").write_bytes(gzip.compress(content, 0))
    listed = {kind: {"path": f"models/{kind}.gz"} for kind in files}
    listed["model"] |= {
        "uncompressedSize": len(model),
        "uncompressedHash": hashlib.sha256(model).hexdigest(),
    }
    models = {pair: [entry(pair, files=listed)] for pair in pairs}
    (folder / "db/models.json").write_text(json.dumps({"baseUrl": "unused", "models": models}))
    return folder


def entry(pair, **fields):
    source, target = pair.split("-")
    return {
        "sourceLanguage": source,
        "targetLanguage": target,
        "architecture": "tiny",
        "releaseStatus": "Release",
        "files": {"model": {"path": "m"}, "vocab": {"path": "v"}},
        "metrics": {"flores200-plus": {"bleu": 41.26, "comet22": 0.871}},
    } | fields
