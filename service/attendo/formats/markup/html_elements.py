"""What each of HTML's elements means to a translator."""

from collections.abc import Collection, Mapping

from attendo.formats.markup.tree import Element


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd mark math "
    "nobr output q s samp small span strike strong sub sup svg time tt u var"
)
VOID = _names("area base br col embed hr img input link meta param source track wbr")
UNTRANSLATED = _names(
    "code iframe kbd math noembed noframes pre samp script style sub sup svg textarea tt var xmp"
)

_ENDS_PARAGRAPH = _names(
    "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 "
    "h5 h6 header hr li main nav ol p pre section table ul"
)
_ROW_GROUPS = _names("tbody tfoot thead")
ENDED_BY = {
    "p": _ENDS_PARAGRAPH | _ROW_GROUPS | {"td", "th", "tr"},
    "li": {"li"},
    "head": {"body"},
    "option": {"option", "optgroup"},
    "tr": _ROW_GROUPS | {"tr"},
    **dict.fromkeys(("dd", "dt"), frozenset({"dd", "dt"})),
    **dict.fromkeys(("td", "th"), _ROW_GROUPS | {"td", "th", "tr"}),
    **dict.fromkeys(_ROW_GROUPS, _ROW_GROUPS),
}
"""Elements whose end tag may be left out, and the start tags that then end them."""

PROSE_ATTRIBUTES = _names(
    "alt title placeholder aria-label aria-description aria-placeholder aria-roledescription "
    "aria-valuetext"
)
_LABELLED = _names("option optgroup track TabItem")
_PROSE_METADATA = _names(
    "description keywords og:title og:description og:image:alt twitter:title twitter:description "
    "twitter:image:alt"
)


def make_element(
    tag: str, name: str, attributes: Mapping[str, str | None], ignored: Collection[str]
) -> Element:
    """A name with a capital is a JSX component's."""
    given = {key: (value or "").lower() for key, value in attributes.items()}
    element = Element(tag, "block", name)
    if name in INLINE or "-" in name or not name.islower():  # custom ones are inline unless styled
        element.role = "inline"
    elif name in ("br", "wbr"):
        element.role = "line break" if name == "br" else "invisible"
    element.translate = {"yes": True, "": True, "no": False}.get(given.get("translate", "inherit"))
    if name in ignored or "notranslate" in given.get("class", "").split():
        element.translate = False
    if element.translate is not False:
        element.prose_attributes = _prose_attributes(name, given)
    if name in UNTRANSLATED:
        element.translate = False
    return element


def _prose_attributes(name: str, given: Mapping[str, str]) -> frozenset[str]:
    if name == "meta" and {given.get("name"), given.get("property")} & _PROSE_METADATA:
        return frozenset({"content"})
    # A submit button that has a name sends its value, which the server may compare.
    kind = given.get("type") if name == "input" else None
    if kind in ("button", "reset") or (kind == "submit" and not given.get("name")):
        return PROSE_ATTRIBUTES | {"value"}
    return PROSE_ATTRIBUTES | {"label"} if name in _LABELLED else PROSE_ATTRIBUTES
