import io
import json

import docx
import pytest

from attendo.core.errors import InvalidRequest
from tests.support.copying import say


def names(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(saved)
    return saved.getvalue()


def test_a_folder_gives_its_pages_and_what_they_show(site):
    site["en/a/b.md"] = "![The car](../my%20car.png)"
    site["en/_index.md"] = ""
    for other in "my car.png", "unused.png", "LICENSE", ".hidden/a.md", "api/a.md":
        site[f"en/{other}"] = "The car"
    site["en/mkdocs.yml"] = "site_name: The car\nnav: []\n"
    report = site.run(excluded=["api"], source="auto")
    assert not report.errors + report.warnings
    assert names(site.folder / "de") == [".attendo.json", "_index.md", "a/b.md", "my car.png"]
    assert not site.run(check=True, excluded=["api"]).outdated


def test_an_empty_file_that_was_asked_for_says_so(site):
    site["a.txt"] = ""
    report = site.run(inputs=["a.txt"], output="b.txt")
    assert [warning.code for warning in report.warnings] == ["nothing_to_translate"]


def test_one_bad_file_does_not_stop_the_rest(site):
    site["en/a.json"], site["en/b.md"] = "[", "The car"
    site["en/c.txt"] = "Это очень длинное предложение, и оно написано на русском языке."
    site["en/d.md"] = "The house is small, and the garden behind it is full of flowers. " * 3
    report = site.run(source="auto")
    assert [error.file.name for error in report.errors] == ["a.json", "c.txt"]
    assert site["de/b.md"] == say("The car")


def test_outputs_within_the_input_are_not_sources(site):
    site["en/a.md"] = "The car"
    for _ in range(2):
        site.run(output="en/{target}")
    assert names(site.folder / "en") == ["a.md", "de/.attendo.json", "de/a.md"]
    with pytest.raises(InvalidRequest, match="is the input"):
        site.run(output="en")


def test_a_check_writes_nothing(site):
    site["en/a.md"] = "The car"
    assert site.run(check=True).outdated == [site.folder / "de/a.md"]
    assert not (site.folder / "de").exists()
    site.run()
    site["de/a.md"] = "Der Wagen"
    assert not site.run(check=True).outdated
    site["en/a.md"] += "\n\n    code"
    assert site.run(check=True).outdated


@pytest.mark.parametrize(
    ("name", "source", "theirs", "merged"),
    [
        ("a.json", '["The car", "A dog"]', '["Wagen"]', f'["Wagen", "{say("A dog")}"]'),
        ("a.md", "# Car\n\nA dog\n", "# Wagen\n\nA dog\n", f"# Wagen\n\n{say('A dog')}\n"),
    ],
)
def test_another_persons_output_is_refused_until_merged(site, name, source, theirs, merged):
    site[f"en/{name}"], site[f"de/{name}"] = source, theirs
    assert "--merge" in site.run().errors[0].message
    assert site[f"de/{name}"] == theirs
    site.run("merge")
    assert site[f"de/{name}"] == merged
    site.run("overwrite")
    assert "Wagen" not in site[f"de/{name}"]


def test_an_output_that_cannot_be_read_is_left(site):
    site["en/a.json"] = '["The car"]'
    site.run()
    site["en/a.json"], site["de/a.json"] = '["The dog"]', '["Wagen"'
    assert "de/a.json cannot be read" in site.run().errors[0].message
    assert site["de/a.json"] == '["Wagen"'


def test_a_word_file_is_renewed_only_while_untouched(site):
    for text in "The car", "The dog":
        site["en/a.docx"] = word_file(text)
        assert site.run().written
    site["de/a.docx"] = word_file("Der Hund")
    assert site.run().current == 1
    site["en/a.docx"] = word_file("The cat")
    assert "a person's changes" in site.run().errors[0].message


def test_translations_follow_a_rename_and_only_untouched_ones_are_removed(site):
    site["en/a.md"], site["en/b.md"], site["en/c.md"] = "The car", "The dog", "The cat"
    site.run()
    site["de/a.md"], site["de/b.md"] = "Der Wagen", "Der Hund"
    (site.folder / "en/a.md").rename(site.folder / "en/new.md")
    for name in "b.md", "c.md":
        (site.folder / "en" / name).unlink()
    assert [warning.file.name for warning in site.run().warnings] == ["b.md"]
    assert names(site.folder / "de") == [".attendo.json", "b.md", "new.md"]
    assert site["de/new.md"] == "Der Wagen"


def test_one_file_of_a_project_uses_the_projects_record(site):
    site["en/sub/a.md"] = "The car"
    site.run()
    site["en/sub/a.md"] = "The dog"
    assert site.run(inputs=["en/sub/a.md"], output="de/sub/a.md").written
    assert site.run().current == 1


def test_the_first_format_of_the_record_is_read(site):
    site["en/a.md"], site["de/a.md"] = "The car\n\nThe cat\n", "Der Wagen\n\nThi dug\n"
    site["de/.attendo.json"] = json.dumps(
        {
            "format_version": 1,
            "files": {
                "a.md": {
                    "source": "../en/a.md",
                    "languages": ["en", "de"],
                    "source_digest": "2WfeVgBr",
                    "output_digest": "AWSowYPY",
                    "parts": [
                        "V9efrqbj:d3xcYLr96---f-- daEdp",
                        "suwf36OF:lRzFS6mO6V--l-- AbpHG",
                    ],
                }
            },
        }
    )
    site.run()
    assert site["de/a.md"] == f"Der Wagen\n\n{say('The cat')}\n"


@pytest.mark.parametrize(
    ("stored", "message"), [("<<<<<<< HEAD", "damaged"), ('{"format_version": 9}', "newer")]
)
def test_a_record_that_cannot_be_read_stops_the_run(site, stored, message):
    site["en/a.md"], site["de/.attendo.json"] = "The car", stored
    with pytest.raises(InvalidRequest, match=message):
        site.run()
