import subprocess

import pytest

from ifverifier.report.digests import FOLDER_COMMAND, digests


@pytest.fixture
def folder(tmp_path):
    for name in ("in/p/A.class", "in/p/B.CLASS", "in/app.cap", "in/notes", "far/q/C.class"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    for link, target in (("q", "../far/q"), ("p/loop", ".."), ("gone.class", "nowhere")):
        (tmp_path / "in" / link).symlink_to(target)
    return tmp_path / "in"


def test_the_pages_command_gives_a_folders_hash(folder):
    printed = subprocess.run(FOLDER_COMMAND, shell=True, cwd=folder, capture_output=True, text=True)
    assert printed.stdout.split()[0] == digests("Input", [folder])[0].sha256


@pytest.mark.parametrize("name", ["p/B.CLASS", "app.cap", "q/C.class"])
def test_the_hash_changes_with_any_code_that_is_read(folder, name):
    before = digests("Input", [folder])
    (folder / name).write_text("changed")
    assert digests("Input", [folder]) != before
