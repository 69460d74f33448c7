import errno
import os
import stat

import pytest

from exact.files.writing import write_whole


@pytest.mark.parametrize("force", [False, True])
def test_a_full_disk_leaves_no_trace(tmp_path, monkeypatch, force):
    first, second, calls = tmp_path / "first", tmp_path / "second", []
    if force:
        first.write_text("old")

    def fail_on_the_second(descriptor):
        calls.append(descriptor)
        if len(calls) == 2:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail_on_the_second)
    with pytest.raises(OSError, match="No space"):
        write_whole({first: b"new", second: b"new"}, force=force)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == (
        {"first": "old"} if force else {}
    )


def test_a_file_that_appears_meanwhile_is_kept(tmp_path, monkeypatch):
    path = tmp_path / "out"
    monkeypatch.setattr(os, "fsync", lambda _: path.write_text("theirs"))
    with pytest.raises(FileExistsError):
        write_whole({path: b"ours"})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["theirs"]


def test_a_replaced_file_keeps_its_permissions_and_links(tmp_path):
    path, link = tmp_path / "out", tmp_path / "link"
    path.write_text("old")
    path.chmod(0o600)
    link.symlink_to(path)
    write_whole({link: b"new"}, force=True)
    assert link.is_symlink() and path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
