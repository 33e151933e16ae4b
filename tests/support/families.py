"""Small checkpoints of each family, saved by transformers, with every parameter randomized."""

import json

import torch
import transformers

from attendo_model.training.fresh import learn_vocabulary
from tests.support import sentences

SIZES = {
    "d_model": 32,
    "encoder_layers": 2,
    "decoder_layers": 2,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 48,
    "decoder_ffn_dim": 40,
    "max_position_embeddings": 256,
}


def write_json(path, content):
    path.write_text(json.dumps(content))


def learn_pieces(path, size):
    """In an order that is not SentencePiece's, as in the real checkpoints."""
    return sorted(learn_vocabulary([(text, text) for text in sentences.ALL], size, path).pieces[3:])


def numbered(pieces):
    return {piece: token for token, piece in enumerate(pieces)}


def save_randomized(folder, config):
    torch.manual_seed(0)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config, attn_implementation="eager")
    learns_positions = config.model_type == "bart"
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            if learns_positions or "embed_positions" not in name:
                is_gain = "norm" in name and name.endswith("weight")
                parameter.normal_(float(is_gain), 0.1 if is_gain else 0.25)
        if hasattr(model, "final_logits_bias"):
            model.final_logits_bias.normal_()
    model.save_pretrained(folder)
    return model.eval()


def marian(folder, *, separate=False, source="zho", target="eng", marks=()):
    source_pieces = learn_pieces(folder / "source.spm", 70)
    target_pieces = learn_pieces(folder / "target.spm", 50)
    joint = source_pieces if separate else sorted({*source_pieces, *target_pieces})
    ids = numbered(["</s>", "<unk>", *joint, *marks, "<pad>"])
    target_ids = numbered(["</s>", "<unk>", *target_pieces, "<pad>"]) if separate else ids
    write_json(folder / "vocab.json", ids)
    write_json(folder / "target_vocab.json", target_ids)
    languages = {"source_lang": source, "target_lang": target, "separate_vocabs": separate}
    write_json(folder / "tokenizer_config.json", languages)
    pad = target_ids["<pad>"]
    config = transformers.MarianConfig(
        **SIZES,
        vocab_size=len(ids),
        decoder_vocab_size=len(target_ids),
        share_encoder_decoder_embeddings=not separate,
        activation_function="swish",
        scale_embedding=True,
        pad_token_id=pad,
        decoder_start_token_id=pad,
        eos_token_id=0,
        forced_eos_token_id=None,
    )
    return save_randomized(folder, config)


def m2m100(folder):
    ids = numbered(
        ["<s>", "<pad>", "</s>", "<unk>", *learn_pieces(folder / "sentencepiece.bpe.model", 70)]
    )
    languages = ["__de__", "__en__", "__he__", "__no__", "__th__", "__zh__"]
    write_json(folder / "vocab.json", ids)
    write_json(folder / "tokenizer_config.json", {})
    write_json(folder / "special_tokens_map.json", {"additional_special_tokens": languages})
    return save_randomized(folder, transformers.M2M100Config(**SIZES, vocab_size=len(ids) + 8))


def nllb(folder):
    ids = numbered(
        ["<s>", "<pad>", "</s>", "<unk>", *learn_pieces(folder / "sentencepiece.bpe.model", 70)]
    )
    languages = ["arb_Arab", "deu_Latn", "eng_Latn", "nob_Latn", "zho_Hans", "zho_Hant", "<mask>"]
    added = [{"id": len(ids) + index, "content": mark} for index, mark in enumerate(languages)]
    write_json(folder / "tokenizer.json", {"model": {"vocab": ids}, "added_tokens": added})
    write_json(folder / "tokenizer_config.json", {})
    return save_randomized(folder, transformers.M2M100Config(**SIZES, vocab_size=len(ids) + 8))


def flan(folder):
    size = len(learn_pieces(folder / "spiece.model", 70)) + 3
    config = transformers.T5Config(
        vocab_size=size,
        d_model=32,
        d_kv=12,  # which the fused attention operator cannot take
        d_ff=40,
        num_layers=3,
        num_decoder_layers=2,
        num_heads=2,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=1,
        eos_token_id=2,
        task_specific_params={"translation_en_to_de": {"prefix": "the table"}},
    )
    return save_randomized(folder, config)


def bart(folder):
    return save_randomized(folder, transformers.BartConfig(**SIZES, vocab_size=60))
