"""A small file of each locale format. Each has the message "The car"."""

import json

ANDROID = r"""<?xml version="1.0" encoding="utf-8"?>
<!-- Café -->
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <string name="a">The car</string>
    <string name="b">Don\'t say
        \"no\"\nto <b>Tom</b> &amp; <xliff:g id="who">Ann %1$s</xliff:g></string>
    <string name="c">"It's  wide "</string>
    <string name="d"><![CDATA[Read <b>it</b>]]></string>
    <string name="e" translatable="false">dark</string>
    <string name="f">@string/a</string>
    <string name="g">\@home</string>
    <string-array name="h"><item>Red</item></string-array>
    <plurals name="i">
        <item quantity="one">%d car</item>
        <item quantity="other">%d cars</item>
    </plurals>
    <bool name="j">true</bool>
</resources>
"""

XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" source-language="en" datatype="plaintext"><body>
  <trans-unit id="a">
    <source>The car</source>
    <note>A note</note>
  </trans-unit>
  <group><trans-unit id="b"><source>A <g id="1">red</g> <ph id="2">{car}</ph></source><target
    state="new"/></trans-unit></group>
  <trans-unit id="c"><source>Dog</source><target>Hund</target></trans-unit>
  <trans-unit id="d" translate="no"><source>Rose</source></trans-unit>
</body></file>
</xliff>
"""

XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">
<file id="f"><unit id="a">
  <segment><source>The car</source></segment>
  <segment state="initial"><source><pc id="1">Go</pc> <ph id="2"/></source></segment>
</unit></file></xliff>
"""

RAILS = """# A note
en:
  a: The car  # é😉
  shared: &shared
    open: 'It''s open'
  door:
    <<: *shared
  cars:
    one: One car
    other: "%{count} cars"
  help: |
    Go on.
    Stop.
  flags: [true, 1.5, Red]
  unit: :year
  date:
    order: [year]
    abbr_day_names: [Sun, Mon]
"""

PROPERTIES = "# A note\na = The car\nb\\ c:Caf\\u00e9 \\\n   open\\n\nd=Isn''t {0}\nempty\n"

STRINGS = '/* "x" = "y"; */\n"a" = "The car";\nb = "Say \\"caf\\U00e9\\"\\n"; // A note\n"Done";\n'

STRINGSDICT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "PropertyList-1.0.dtd">
<plist version="1.0"><dict><key>a</key><dict>
  <key>NSStringLocalizedFormatKey</key><string>%#@cars@</string>
  <key>cars</key><dict>
    <key>NSStringFormatSpecTypeKey</key><string>NSStringPluralRuleType</string>
    <key>NSStringFormatValueTypeKey</key><string>lu</string>
    <key>one</key><string>The car</string>
    <key>other</key><string>%lu cars</string>
  </dict>
</dict></dict></plist>
"""

RESX = """<?xml version="1.0" encoding="windows-1252"?>
<root>
  <resheader name="version"><value>two</value></resheader>
  <data name="a" xml:space="preserve"><value>The car</value><comment>A note</comment></data>
  <data name="b"><value>&amp;Open {0:N2}</value></data>
  <data name="c" type="System.Drawing.Color, System.Drawing"><value>Blue</value></data>
  <data name="&gt;&gt;d.Name"><value>button</value></data>
</root>
"""


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


_CARS = {"variations": {"plural": {"one": unit("%lld car"), "other": unit("%lld cars")}}}
XCSTRINGS = json.dumps(
    {
        "sourceLanguage": "en",
        "strings": {
            "The car": {},
            "cars": {"localizations": {"en": _CARS}},
            "Dog": {"localizations": {"ro": unit("Câine"), "fr": unit("Chien")}},
            "Rose": {"shouldTranslate": False},
        },
        "version": "1.0",
    }
)

PO = r"""msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "The car"
msgstr ""

#, c-format
msgctxt "a"
msgid "%d car"
msgid_plural "%d cars"
msgstr[0] ""
"""

JSON = json.dumps(
    {
        "a": "The car",
        "b": ["<b>Go</b> to @:a | $t(a)", "{n, plural, one {# &car} other {# cars}}"],
        "c_one": "{{count}} car",
        "c_other": "{{count}} cars",
    }
)

SAMPLES = {
    "strings.xml": ANDROID,
    "one.xlf": XLIFF_1,
    "two.xlf": XLIFF_2,
    "en.yml": RAILS,
    "a.properties": PROPERTIES,
    "a.strings": STRINGS,
    "a.stringsdict": STRINGSDICT,
    "a.resx": RESX,
    "a.xcstrings": XCSTRINGS,
    "a.po": PO,
    "en.json": JSON,
}

TMX = """<?xml version="1.0"?><tmx version="1.4"><header srclang="EN-US"/><body><tu>
<note>A note</note>
<tuv xml:lang="de-DE"><seg>Der <bpt i="1">&lt;b></bpt>Hund<ept i="1">&lt;/b></ept></seg></tuv>
<tuv xml:lang="en-US"><seg>The <hi>dog</hi></seg></tuv>
<tuv lang="fr"><seg>Le chien</seg></tuv>
</tu></body></tmx>"""

SYNTAX = [
    *"{}<>[]()|%$@#&_*:;,=!?/\\'\"`-. \t\n\r\x01\u2028\uffff\ufffeaA1é😉",
    *["{n, plural, ", "one {", "other {", "{n}", "%d", "%s", "$t(", "<b>", "</b>", "]]>", "&amp;"],
    *["\\u", "\\ud800", "/*", "<!--", "http://", "msgid ", 'msgstr ""', "#~", "#, ", "{}", "null"],
]
"""Scraps that mean something to one format or another."""
