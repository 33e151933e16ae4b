import pytest


@pytest.fixture(scope="session")
def copied(scripted):
    """From a text and options to its one translation by the scripted model."""

    def translate(text, **options):
        options = {"source": "en", "target": "de", **options}
        return scripted.translate(text, **options).translations[0]

    return translate
