import errno
import io
import os

import pytest

from es_topiclabel.base import atomic


def test_the_mode_and_a_link_are_kept(tmp_path):
    (target := tmp_path / "target").write_text("old")
    target.chmod(0o640)
    (link := tmp_path / "link").symlink_to(target)
    atomic.write_text(link, "né")
    assert (link.is_symlink(), target.read_text("utf-8"), target.stat().st_mode & 0o777) == (True, "né", 0o640)


def test_a_new_file_gets_the_usual_mode_also_through_a_wrapper(tmp_path):
    (tmp_path / "plain").touch()
    with atomic.replacing(tmp_path / "new") as file, io.TextIOWrapper(file) as text:
        text.write("new")
    assert (tmp_path / "new").read_text() == "new"
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path):
    def fill_the_disk():
        with atomic.replacing(target) as file:
            file.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")

    (target := tmp_path / "topics.csv").write_text("old")
    with pytest.raises(OSError, match=r"No space left on device: .*topics\.csv"):
        fill_the_disk()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("topics.csv", "old")]


def test_a_missing_folder_is_reported_under_the_files_name(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone/page\.html"):
        atomic.write_text(tmp_path / "gone" / "page.html", "")


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    atomic.write_text(pipe, "through")
    assert (os.read(reader, 100), pipe.is_fifo()) == (b"through", True)
    os.close(reader)
