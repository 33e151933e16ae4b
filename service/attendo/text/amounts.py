"""Keeps what an amount is worth: its digits, its separators, its currency or unit.

Where a translation has a source's digits, what surrounds them is put right without the model:

    It costs £1,250.50.   Es kostet 1,250,50 $.   ->   Es kostet 1.250,50 £.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

import regex

from attendo.text.glossary import Term
from attendo.text.units import CURRENCIES, Mention, Unit, Units, locale_of, units_of

DIGIT = re.compile(r"\d")
NUMBER = regex.compile(r"\d++(?:[.,:]\d++)*+")
_SPACED_NUMBER = regex.compile(
    r"(?:\d{1,3}+(?:[ \u00a0\u202f]\d{3}(?!\d))++|\d++)(?:[.,:]\d++)*+"
)  # also "250 000"
_NUMBER_BEFORE = regex.compile(
    r"(?<=(?<!\d)(?P<number>\d+(?:[.,:\u00a0\u202f]\d+| \d{3})*)"
    r"[\s-]?(?P<between>(?:\p{L}{1,12}\.?[\s’'-]){0,3}))"
)
"""Matches after "5 " and after "5 milhões de "."""

_HALF_DAY = regex.compile(r"(?<![\d.,])(\d\d?)(?:[.:](\d\d))? ?([ap])(?:\.m\b\.?|m\b)", regex.I)
_CLOCK = re.compile(r"\d ?[ap]\.?m\b|\d:\d\d(?!\d)|\dh\d|\d Uhr", re.I)
_DECADE = re.compile(r"(?<!\d)(?:\d\d)?\d0['’]?s\b")  # the 1980s may become die 80er
_EAST_ASIAN_UNIT = re.compile(r"\d ?[十百千万萬億亿兆月만억조월]")  # ten thousands, and months
_THOUSANDS = re.compile(r"(?<=\d)[.,'](?=\d{3}(?!\d))")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[.,']?\s?(?=\d{3}(?!\d))")
_ADDRESS = re.compile(r"[12]?\d\d?(?:\.[012]\d\d){3}")  # 192.168.100.200
_ROMAN = re.compile(r"\b[IVX]{1,6}(?=e?\b)")  # a century's number, as in "XIXe"
_NOT_DIGITS = re.compile(r"\D")


class Amounts:
    """For one direction of translation."""

    def __init__(self, source: str, target: str) -> None:
        self._source_units, self._target_units = units_of(source), units_of(target)
        self._read, self._written = _Notation(source), _Notation(target)

    def may_be_in(self, source: str) -> bool:
        """A cheap test, which most sentences fail."""
        return bool(DIGIT.search(source)) or self._source_units.may_be_in(source)

    def localize(self, number: str) -> str:
        """As the target language writes it. Anything but a number stays as it is."""
        if not self._read.reads(number) or _ADDRESS.fullmatch(number) or not self._written.known:
            return number
        whole, mark, fraction = number.partition(self._read.decimal)
        if not whole.isdigit():
            whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", self._written.group, _digits(whole))
        return whole + (mark and self._written.decimal) + fraction

    def in_target(self, source: str) -> Iterator[Term]:
        """Each time, number and unit, with what may stand for it in any translation."""
        for match in _HALF_DAY.finditer(source):
            hour = int(match[1]) % 12 + 12 * (match[3] in "pP")
            end = match.end() - (match.end() == len(source) and source[-1] == ".")
            yield Term(match.start(), end, f"{hour}:{match[2] or '00'}")
        measured = self._measured(source)
        for match in NUMBER.finditer(source):
            yield Term(*match.span(), self.localize(match[0]) if match[0] in measured else match[0])
        for mention in self._source_units.find(source):
            form = source[mention.start : mention.end]
            name = self._target_units.name(min(mention.units), _count(_owner(source, mention)))
            is_plain = len(mention.units) == 1 and form.isalpha()
            if is_plain or not form.isalpha():
                yield Term(mention.start, mention.end, (is_plain and name) or form)

    def mend(self, source: str, translation: str) -> str:
        if not DIGIT.search(source):
            return translation
        return self._mend_units(source, self._mend_separators(source, translation))

    def changes_unit(self, source: str, translation: str) -> bool:
        """Whether one became another of its kind, or an amount lost its currency or magnitude."""
        if not (mentions := self._source_units.find(source)):
            return False
        said = {unit for mention in mentions for unit in mention.units}
        found = self._target_units.find(translation)
        gained = {
            unit.dimension
            for mention in found
            if said.isdisjoint(mention.units) and _is_meant(translation, mention)
            for unit in mention.units
        }
        numbers = set(map(_digits, _SPACED_NUMBER.findall(translation)))
        for mention in mentions:
            is_lost = all(mention.units.isdisjoint(other.units) for other in found)
            if is_lost and _is_meant(source, mention):
                dimensions = {unit.dimension for unit in mention.units}
                is_essential = (
                    dimensions in ({"currency"}, {"magnitude"})
                    and _digits(_owner(source, mention)) in numbers
                    and all(map(self._target_units.knows, mention.units))
                )
                if is_essential or dimensions & gained:
                    return True
        return False

    def loses_number(self, source: str, translation: str) -> bool:
        """Neither "350 mil" for "350,000" nor "XIX" for "19th" is a loss."""
        return _loses_number(source, translation) and _loses_number(
            _multiplied(source, self._source_units, self._read),
            _ROMAN.sub(_arabic, _multiplied(translation, self._target_units, self._written)),
        )

    def _measured(self, source: str) -> set[str]:
        """The numbers that are surely quantities. A plain "3.5" may be a version or a section."""
        owners = {_owner(source, mention) for mention in self._source_units.find(source)}
        return {
            match[0]
            for match in NUMBER.finditer(source)
            if match[0] in owners
            or match[0].startswith(("0.", "0,"))
            or _THOUSANDS.search(match[0])
            or regex.match(r" ?(?:%|p[eo]r ?cent|°)", source, pos=match.end())
        }

    def _mend_separators(self, source: str, translation: str) -> str:
        numbers = _SPACED_NUMBER.findall(source)
        meant = {_digits(n): n for n in numbers if not n.isdigit() and self._read.reads(n)}
        if not meant:
            return translation
        rivals = Counter(map(_digits, set(numbers)))  # as are 1.5 and 15

        def mended(match: regex.Match[str]) -> str:
            found: str = match[0]
            number = meant.get(_digits(found))
            if number is None or (rivals[_digits(found)] > 1 and found != number):
                return found
            right = self.localize(number)
            decimals = (each.partition(self._written.decimal)[2] for each in (found, right))
            if len(set(decimals)) == 1 and self._written.reads(found):
                return found
            is_label = _THOUSANDS.search(number) is None and number not in self._measured(source)
            return found if is_label and not found.isdigit() else right

        return _SPACED_NUMBER.sub(mended, translation)

    def _mend_units(self, source: str, translation: str) -> str:
        said: dict[str, set[Unit]] = defaultdict(set)
        for mention in self._source_units.find(source):
            if number := _owner(source, mention):
                said[_digits(number)] |= mention.units
        for mention in reversed(self._target_units.find(translation) if said else []):
            number = _owner(translation, mention)
            meant = said.get(_digits(number), set())
            dimensions = {unit.dimension for unit in mention.units}
            rivals = sorted(unit for unit in meant if unit.dimension in dimensions)
            if rivals and meant.isdisjoint(mention.units):
                form, name = translation[mention.start : mention.end], None
                if any(map(str.isalpha, form)) and not form.endswith("$"):
                    name = self._target_units.name(rivals[0], _count(number))
                if rivals[0].dimension == "currency":
                    name = name or CURRENCIES[rivals[0].name][0]
                elif not form[0].isalpha():
                    name = self._target_units.name(rivals[0], _count(number))
                before, after = translation[: mention.start], translation[mention.end :]
                space = " " if name and name[0].isalpha() and before[-1:].isdigit() else ""
                translation = before + space + (name or form) + after
        return translation


@cache
def amounts_between(source: str, target: str) -> Amounts:
    return Amounts(source, target)


class _Notation:
    """How a language separates thousands and decimals."""

    def __init__(self, language: str) -> None:
        locale = locale_of(language)
        symbols = locale.number_symbols["latn"] if locale else {"decimal": ".", "group": ","}
        self.known = locale is not None
        self.decimal: str = symbols["decimal"]
        self.group: str = symbols["group"]
        group, decimal = rf"[\s{re.escape(self.group)}]", re.escape(self.decimal)
        whole = (
            rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:,\d\d)+,\d{{3}})|\d+"  # India has 1,00,000
        )
        self.reads = re.compile(rf"(?:{whole})(?:{decimal}\d+)?").fullmatch


def _loses_number(source: str, translation: str) -> bool:
    if not (numbers := NUMBER.findall(source)) or numbers == NUMBER.findall(translation):
        return False
    if _EAST_ASIAN_UNIT.search(source + translation):
        return False
    source = _DECADE.sub(" ", source)
    read = _clock_numbers if _CLOCK.search(f"{source} {translation}") else _numbers
    found = read(_THOUSANDS.sub("", translation)) | read(_SPACED_THOUSANDS.sub("", translation))
    return all(read(marks.sub("", source)) - found for marks in (_THOUSANDS, _SPACED_THOUSANDS))


def _multiplied(text: str, units: Units, notation: _Notation) -> str:
    """From "1.5 million" to "1500000 million"."""
    for mention in reversed(units.find(text)):
        factors = [int(unit.name) for unit in mention.units if unit.dimension == "magnitude"]
        if factors and notation.reads(number := _owner(text, mention)):
            whole, _, fraction = number.partition(notation.decimal)
            value = Decimal(f"{_digits(whole)}.{fraction}") * max(factors)
            before, _, between = text[: mention.start].rpartition(number)
            text = f"{before}{value.normalize():f}{between}{text[mention.start :]}"
    return text


def _arabic(match: re.Match[str]) -> str:
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in match[0]]
    signed = (-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
    return str(sum(signed))


def _numbers(text: str) -> Counter[str]:
    """Without the marks that differ by language: 1000.5 and 1000,5 both give "1000.5"."""
    return Counter(
        "".join(str(unicodedata.digit(character, ".")) for character in number)
        for number in NUMBER.findall(text)
    )


def _clock_numbers(text: str) -> Counter[str]:
    """Hours and minutes apart, and on a twelve-hour dial: 7:30 p.m. and 19h30 give 7 and 30."""
    values = (int(digits[:20]) for digits in re.findall(r"\d+", text))
    dialled = (value % 12 if value <= 24 else value for value in values)
    return Counter(str(value) for value in dialled if value)


def _is_meant(text: str, mention: Mention) -> bool:
    """With no digits beside it, the name of a lesser currency is an ordinary word: won, real."""
    return bool(_owner(text, mention)) or any(
        unit.dimension != "currency" or unit.name in ("dollar", "euro", "pound", "yen")
        for unit in mention.units
    )


def _owner(text: str, mention: Mention) -> str:
    """The number that a unit goes with, if it is written in digits."""
    is_money = any(unit.dimension == "currency" for unit in mention.units)
    before = _NUMBER_BEFORE.match(text, mention.start)
    if is_money and not text[mention.start : mention.end].islower():
        after = _SPACED_NUMBER.match(text, mention.end + text.startswith(" ", mention.end))
        if after and (after.start() == mention.end or not before or before["between"]):
            return after[0]
    reaches = before and (is_money or before["between"] in ("", "de "))
    return before["number"] if before and reaches else ""


def _count(number: str) -> float:
    """Near enough to choose a plural form by."""
    return int(number[-6:]) if number.isdigit() else 100


def _digits(number: str) -> str:
    return _NOT_DIGITS.sub("", number)
