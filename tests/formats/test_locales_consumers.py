"""Real projects' files, translated and then loaded by the programs that they are written for."""

import json
import plistlib
import shutil
import subprocess

import pytest
from lxml import etree

pytestmark = pytest.mark.slow

LOAD_YAML = """
def keys(tree, path = "")
  return [path] unless tree.is_a?(Hash) && !(tree.key?("one") && tree.key?("other"))
  tree.flat_map { |key, value| keys(value, "#{path}.#{key}") }
end
ARGV.each_slice(2) do |source, output|
  en, ro = [source, output].map { |file| YAML.unsafe_load_file(file) }
  abort output unless keys(en["en"]) == keys(ro["ro"])
end
"""

LOAD_PROPERTIES = """
import java.io.*;
import java.util.*;
class Load {
  static Properties load(String name) throws IOException {
    var found = new Properties();
    found.load(new FileInputStream(name));
    return found;
  }
  public static void main(String[] files) throws IOException {
    for (int i = 0; i < files.length; i += 2)
      if (!load(files[i]).keySet().equals(load(files[i + 1]).keySet())) System.exit(1);
  }
}
"""


@pytest.fixture
def translated(scripted, shared_data, tmp_path):
    def translated(*patterns, **options):
        sources = [file for each in patterns for file in (shared_data / "files").glob(each)]
        assert sources
        for index, source in enumerate(sources):
            output = tmp_path / str(index) / "values-ro" / source.name
            output.parent.mkdir(parents=True)
            scripted.translate_file(source, output, source="en", target="ro", **options)
            yield source, output

    return translated


def run(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    subprocess.run([program, *arguments], check=True)


def test_aapt2(translated):
    for _, output in translated("android/*/strings.xml"):
        run("aapt2", "compile", output, "-o", output.parent.parent)


def test_msgfmt(translated):
    for _, output in translated("po/*.po*"):
        run("msgfmt", "--check-format", "--use-fuzzy", "-o", output.with_suffix(".mo"), output)


def test_ruby(translated):
    run("ruby", "-ryaml", "-e", LOAD_YAML, *(f for pair in translated("yaml/*.yml") for f in pair))


def test_java(translated, tmp_path):
    (tmp_path / "Load.java").write_text(LOAD_PROPERTIES)
    pairs = translated("properties/*.properties", encoding="latin1")
    run("java", tmp_path / "Load.java", *(file for pair in pairs for file in pair))


def test_json(translated):
    for pair in translated("i18n-json/*en.json", "arb/*.arb", "apple/*.xcstrings"):
        source, output = (json.loads(file.read_text()) for file in pair)
        assert source.keys() <= output.keys()
        assert source != output


def test_stringsdict(translated):
    for pair in translated("apple/*.stringsdict"):
        source, output = (plistlib.loads(file.read_bytes()) for file in pair)
        assert source.keys() == output.keys()


def test_resx(translated):
    for pair in translated("resx/*.resx"):
        source, output = (
            etree.parse(file).xpath("//data/@name | //resheader//text()") for file in pair
        )
        assert source == output


def test_each_xliff_source_has_a_target_with_its_tags(translated):
    def tags(element):
        return {(each.tag, each.get("id")) for each in element.iterfind(".//*[@id]")}

    for _, output in translated("xliff/*.xl*"):
        for source in etree.parse(output).iterfind(".//{*}source"):
            assert tags(source) == tags(source.getparent().find("{*}target"))
