import stat
from pathlib import Path

import pytest

from attendo.core.saving import saving


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "out.txt").touch()
    path.chmod(mode)
    with saving(path) as file:
        file.write(b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", mode)


def test_a_full_disk_is_named():
    with (
        pytest.raises(OSError, match=r"No space left.*/dev/full"),
        saving(Path("/dev/full")) as file,
    ):
        file.write(b"text")
