"""One way of putting a sentence to a model, and of reading the model's answers."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import regex

from attendo.core.tokenizer import UNKNOWN
from attendo.engine.search import Hypothesis
from attendo.registry.served import ModelDirection
from attendo.text.checks import NUMBER, Fault, find_faults
from attendo.text.folding import fold, unfold_copies
from attendo.text.glossary import Term, count_uses
from attendo.text.masking import LETTERS, Mask
from attendo.text.segments import Segment
from attendo.text.spans import Span

_CAPITAL = regex.compile(r"\p{Lu}(?!\d)")  # but not a stand-in's
_FIRST_LETTER = regex.compile(r"(?<=^\W*)\p{Ll}|\bi\b")
_SHOUT = regex.compile(r"\p{Lu}{4}|\p{Lu}\W+\p{Lu}{2}|\p{Lu}{2}\W+\p{Lu}")
_PAUSES = ",;:"


class Wording(NamedTuple):
    """The default suits nearly every sentence. The rest are for a second try."""

    letter: str = LETTERS[0]
    """Of the stand-ins."""
    hide_numbers: bool = False
    terms: Literal["source", "target", "hidden"] = "source"
    """A glossary's target terms may be written into the sentence, for the model to copy."""
    as_sentence: bool = False
    """With a capital and a full stop, which is all that some models have seen."""


DEFAULT_WORDING = Wording()


class Candidate(NamedTuple):
    text: str
    faults: frozenset[Fault]
    source_tokens: tuple[int, ...]
    """As the model saw them."""
    hypothesis: Hypothesis


class Prompt:
    def __init__(
        self, segment: Segment, direction: ModelDirection, wording: Wording = DEFAULT_WORDING
    ) -> None:
        self.segment = segment
        self.direction = direction
        self._terms = Counter(term.target for term in segment.terms)
        self._source, spans = _with_terms(segment, wording)
        if wording.hide_numbers:
            spans += (Span(*match.span()) for match in NUMBER.finditer(self._source))
        self.mask = Mask(self._source, spans, wording.letter)

        text = fold(self.mask.text, direction.model.source_tokenizer)
        self._capitals = text.isupper() and bool(_SHOUT.search(text))  # not just an acronym
        if self._capitals:
            text = _CAPITAL.sub(lambda match: match[0].lower(), text)
        self._checked = text  # an echo must not pass just because it has gained a capital
        if self._capitals or wording.as_sentence:
            text = _FIRST_LETTER.sub(lambda match: match[0].upper(), text)
        self._added_stop = wording.as_sentence and text[-1:].isalnum()
        self._text = text + "." * self._added_stop
        self.tokens = direction.model.source_tokenizer.encode(self._text)
        self.framed = direction.frame.around(self.tokens)

    def read(self, hypothesis: Hypothesis) -> Candidate:
        model = self.direction.model
        finished = hypothesis.tokens[-1:] == (model.manifest.end_token,)
        tokens = hypothesis.tokens[:-1] if finished else hypothesis.tokens
        text = model.spellers[self.direction.target].repair(model.target_tokenizer.decode(tokens))

        faults = self._check(text, tokens)
        if not finished:
            faults.add(Fault.LENGTH_LIMIT)
        wordless = not any(map(str.isalnum, self.mask.without_stand_ins(text)))
        text = self._source if wordless else self._restore(text)  # the user's words, if no others
        for term, count in self._terms.items():
            if max(count_uses(form, text) for form in (term, term.upper())) < count:
                faults.add(Fault.TERM_MISSING)
        return Candidate(text, frozenset(faults), self.framed, hypothesis)

    def _check(self, text: str, tokens: Sequence[int]) -> set[Fault]:
        length, tuning = max(1, len(self.tokens)), self.direction.model.manifest.tuning
        plain_source, plain = map(self.mask.without_stand_ins, (self._checked, text))
        faults = set()
        if any(map(str.isalpha, plain_source)):  # it may be just a hidden term
            faults = find_faults(plain_source, plain, len(tokens) / length, length, tuning)
        if UNKNOWN in text:
            faults.add(Fault.UNKNOWN_CHARACTER)
        if not self.mask.is_intact(text):
            faults.add(Fault.PLACEMENT_GUESSED)
        return faults

    def _restore(self, text: str) -> str:
        text = unfold_copies(
            text.replace(UNKNOWN, ""), self._source, self.direction.model.source_tokenizer
        )
        if self._added_stop:
            text = text.removesuffix(".")
        elif self._text[-1:] in _PAUSES and text.endswith("."):
            text = text[:-1] + self._text[-1:]  # the sentence goes on in the next piece
        return self.mask.restore(text.upper() if self._capitals else text).strip(" ")


def _with_terms(segment: Segment, wording: Wording) -> tuple[str, list[Span]]:
    """The sentence, with its terms as the wording has them, and the spans to hide in it."""
    document, terms = segment.document, [] if wording.terms == "source" else segment.terms
    text, spans, end = "", [], segment.start
    parts: list[Span | Term] = [*segment.protected, *terms]
    for part in sorted(parts):
        text += document[end : part.start]
        written = part.target if isinstance(part, Term) else document[part.start : part.end]
        if isinstance(part, Span) or wording.terms == "hidden":
            spans.append(Span(len(text), len(text) + len(written)))
        text, end = text + written, part.end
    return text + document[end : segment.end], spans
