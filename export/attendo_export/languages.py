"""Names a checkpoint's languages as the service does."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from attendo.core.errors import InvalidRequest, ModelError
from attendo.core.framing import LanguageTokens
from attendo.core.languages import is_group, language_of, parse_variety
from attendo_model.checkpoint import Checkpoint


def name_languages(
    checkpoint: Checkpoint, listed: Sequence[str]
) -> tuple[dict[str, LanguageTokens], dict[str, LanguageTokens]]:
    """Sources and targets. A source such as "Romance" means those `listed` on the model's card."""
    sources, targets = _by_language(checkpoint.sources), _by_language(checkpoint.targets)
    if not sources:
        sources = _by_language(dict.fromkeys(listed, next(iter(checkpoint.sources.values()))))
        if len(targets) == 1:
            sources.pop(next(iter(targets)), None)
    for tags, found in (checkpoint.sources, sources), (checkpoint.targets, targets):
        if not found:
            raise ModelError(
                f"The model's languages are not known: {', '.join(tags)} names no single language. "
                "List them under 'language' in the front matter of its README.md."
            )
    return sources, targets


def _by_language(tokens: Mapping[str, LanguageTokens]) -> dict[str, LanguageTokens]:
    """Of several tags for one language (`ar`, `ara_Arab`), the plainest is taken.

    Chinese is the exception: without its script, `cmn` gets a mixture of both.
    """
    named: dict[str, LanguageTokens] = {}
    for tag in sorted(tokens, key=lambda tag: (not tag.endswith(("Hans", "Hant")), len(tag))):
        with suppress(InvalidRequest):
            if not is_group(variety := parse_variety(tag)):
                named.setdefault(variety, tokens[tag])
    return {language_of(variety): each for variety, each in named.items()} | named
