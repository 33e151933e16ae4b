import pytest

from attendo.formats.source import FileRequest
from attendo.tracking.files import find_files
from attendo.tracking.project import Project
from tests.support.copying import say
from tests.support.scripted import answering


class Site:
    """Sources in `en`, and their translations in a folder for each target."""

    def __init__(self, folder, translator):
        self.folder, self._translator = folder, translator
        self.asked = []
        """What the model was given in the last run."""

    def __getitem__(self, name):
        return (self.folder / name).read_bytes().decode()

    def __setitem__(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def replace(self, name, old, new):
        assert old in self[name]
        self[name] = self[name].replace(old, new, 1)

    def run(self, existing="refuse", *, check=False, inputs=("en",), output="{target}", **options):
        def answer(text):
            self.asked.append(text)
            return say(text)

        self.asked = []
        start = None if check else lambda: self._translator
        project = Project(self._translator.settings, start, existing)
        paths, excluded = [self.folder / name for name in inputs], options.pop("excluded", [])
        with answering(self._translator, answer):
            for target, folder, files in find_files(
                paths, f"{self.folder}/{output}", ["de"], excluded
            ):
                request = FileRequest.read(text=[], target=target, **{"source": "en"} | options)
                project.update(files, folder, request)
        self.asked = list(dict.fromkeys(self.asked))
        return project.report


@pytest.fixture
def site(tmp_path, scripted):
    return Site(tmp_path, scripted)
