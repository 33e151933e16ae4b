import subprocess

import pytest

from tests.support.process import BIN


@pytest.fixture
def command(bundle):
    return [BIN / "attendo", "translate", "--model", bundle, "--source", "en", "--target", "de"]


def run(command, *arguments, given=b""):
    return subprocess.run([*command, *arguments], input=given, capture_output=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pipe_keeps_its_lines(command, encoding):
    ended = run(command, given="It is late.\r\n\nThe dog".encode(encoding))
    assert ended.stdout.decode() == "Es ist spät.\r\n\nDer Hund"


def test_a_typed_line_is_answered_before_the_next(command):
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        process.stdin.write(b"The dog\n")
        assert process.stdout.readline() == b"Der Hund\n"


def test_the_input_and_an_old_output_are_safe(command, tmp_path):
    source, output = tmp_path / "a.json", tmp_path / "b.json"
    source.write_text('["The dog"]')
    assert b"is the input" in run(command, source, "-o", source).stderr
    assert run(command, source, "-o", output).returncode == 0
    source.write_text("[")
    ended = run(command, source, "-o", output)
    assert (ended.returncode, ended.stderr.count(b"\n")) == (1, 1)
    assert output.read_text() == '["Der Hund"]'
    assert sorted(tmp_path.iterdir()) == [source, output]


def test_plots_attention(command, tmp_path):
    ended = run(command, "--plot", tmp_path / "map.svg", given=b"The dog costs $5 or $6.")
    assert b"Hund" in ended.stdout
    assert "Hund" in (tmp_path / "map.svg").read_text()
