"""Each family through export and the engine, and several of them in one translator."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest

from attendo import Translator
from attendo.core.errors import InvalidRequest, ModelError, ModelNotFound
from attendo_export.exporter import export
from tests.support import bare, families, oracle, sentences
from tests.support.scripted import ScriptedModel

pytestmark = pytest.mark.slow

PAIRS = {"flan": ("en", "de"), "marian": ("zh", "en"), "m2m100": ("en", "zh"), "nllb": ("de", "no")}


class Family(NamedTuple):
    oracle: object
    bundle: object


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    made = {}
    for name in PAIRS:
        folder = tmp_path_factory.mktemp(name, numbered=False)
        model = getattr(families, name)(folder)
        made[name] = Family(model, export(str(folder), folder / "bundle", "float32").folder)
    return made


@pytest.mark.parametrize("beam_size", [1, 4])
@pytest.mark.parametrize("name", PAIRS)
def test_search_and_attention_match_transformers(exported, name, beam_size):
    (source, target), (model, bundle) = PAIRS[name], exported[name]
    texts = [*sentences.some(5), " ".join(sentences.some(5))]
    with Translator(bundle) as translator:
        tasks = bare.tasks(translator, texts, target, beam_size, source=source, max_length=40)
        for task, tokens in zip(tasks, bare.decode(translator, tasks), strict=True):
            assert tokens == oracle.generate(model, task)
            assert oracle.attention_error(model, task, tokens) < 1e-4


def test_a_vocabulary_that_is_not_its_splitters_is_refused_with_that_cause(tmp_path):
    families.marian(tmp_path)
    ids = json.loads((tmp_path / "vocab.json").read_text())
    others = {piece if piece[0] == "<" or n % 5 == 0 else f"한{n}": n for piece, n in ids.items()}
    families.write_json(tmp_path / "vocab.json", others)
    with pytest.raises(ModelError, match=r"has only \d+% of the pieces in source.spm") as refusal:
        Translator(tmp_path, cache_dir=tmp_path / "cache")
    assert not isinstance(refusal.value, ModelNotFound)


def test_a_group_of_languages_is_read_from_the_card(tmp_path):
    families.marian(
        tmp_path, source="roa", target="gem", marks=[">>deu<<", ">>nob<<"], separate=True
    )
    with pytest.raises(ModelError, match="roa names no single language"):
        export(str(tmp_path), tmp_path / "bundle")
    (tmp_path / "README.md").write_text("---\nlanguage: [fr, es, roa]\nlicense: cc-by-4.0\n---\n")
    manifest = export(str(tmp_path), tmp_path / "bundle").manifest
    assert sorted(manifest.pairs) == [("es", "de"), ("es", "no"), ("fr", "de"), ("fr", "no")]
    assert manifest.licence == "cc-by-4.0"


@pytest.mark.parametrize(
    ("tag", "language"),
    [("zh_CN", "zh"), ("zho_Hans", "zh"), ("zh-TW", "zh-Hant"), ("nb", "no"), ("AR-eg", "ar")],
)
def test_tags_find_their_language(exported, tag, language):
    with Translator(exported["nllb"].bundle) as translator:
        assert translator.translate("", source="en", target=tag).translations[0].target == language


def says(model, text):
    model.load()  # while it still computes what it was made with
    tokens = [*model.target_tokenizer.encode(text), model.manifest.end_token]
    forced = len(next(iter(model.manifest.targets.values())).before_target)
    script = ScriptedModel(lambda _, written: {tokens[max(0, len(written) - forced)]: 1.0})
    model.runner.new_state = script.new_state


def test_pivots_through_english(exported, bundle):
    with Translator([exported["marian"].bundle, bundle]) as translator:
        says(translator.router.models["marian"], "The farmer bought a table.")
        text = "The pilot。The nurse。"
        (result,) = translator.translate(
            text, source="zh", target="fr", alignment=True
        ).translations
        assert result.models == ["marian", "google-t5/t5-small"]
        assert result.text.count("table. ") == 1  # a space, where Chinese had none
        assert result.alignment
        assert all(text[slice(*pair.source)].strip() for pair in result.alignment)
        with pytest.raises(InvalidRequest, match="through English"):
            translator.translate(text, source="zh", target="fr", attention=True)


def test_chinese_sentences_are_joined_without_spaces(exported):
    with Translator(exported["m2m100"].bundle) as translator:
        says(translator.router.models["m2m100"], "blue door.")
        result = translator.translate("The shop. The map.\nThe city.", source="en", target="zh")
        assert result.translations[0].text == "blue door.blue door.\nblue door."


def test_models_take_turns_within_a_budget(exported, bundle):
    with Translator(
        [exported["marian"].bundle, bundle], model_megabytes=1, cache_size=0
    ) as translator:

        def translate(pair):
            result = translator.translate("The farmer.", source=pair[0], target=pair[1])
            return result.translations[0].text

        pairs = [("zh", "en"), ("en", "de")]
        expected = list(map(translate, pairs))
        assert [model.state for model in translator.models().models] == ["unloaded", "loaded"]
        with ThreadPoolExecutor(4) as clients:
            assert list(clients.map(translate, pairs * 3)) == expected * 3


def test_a_pair_is_found_in_the_cache_with_no_hub(exported, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (tmp_path / "format-1").mkdir()
    cached = tmp_path / "format-1" / "Helsinki-NLP--opus-mt-tc-big-zh-en-int8"
    shutil.copytree(exported["marian"].bundle, cached)
    with Translator(pair="zho-en", cache_dir=tmp_path) as translator:
        assert [(p.source, p.target) for p in translator.languages().pairs] == [("zh", "en")]
    with pytest.raises(ModelError, match=r"No model for kl-wo.*opus-mt-kl-wo"):
        Translator(pair="kl-wo", cache_dir=tmp_path)
