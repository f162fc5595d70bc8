import errno
import os

import pytest

from omaha_env.files import atomic_write


def test_a_full_disk_is_named_and_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "result.json").write_text("earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"cannot write .*result.json: No space left"), atomic_write(path) as file:
        file.write(b"later")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("result.json", "earlier")]


def test_the_file_is_synced_before_it_takes_its_name_and_the_folder_after(tmp_path, monkeypatch):
    path, synced = tmp_path / "result.json", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append((os.fstat(descriptor).st_ino, path.exists())))
    with atomic_write(path) as file:
        file.write(b"new")
    assert synced == [(path.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_a_file_system_that_cannot_sync_folders_is_still_written_to(tmp_path, monkeypatch):
    def sync_only_files(descriptor):
        if os.path.isdir(descriptor):  # noqa: PTH112
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(os, "fsync", sync_only_files)
    with atomic_write(tmp_path / "file") as file:
        file.write(b"new")
    assert (tmp_path / "file").read_text() == "new"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(OSError, match=r"cannot write .*absent"), atomic_write(tmp_path / "absent" / "file"):
        pass


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    with atomic_write(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "target").read_text() == "new"
