import errno
import os
import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replayeval.core import limits
from replayeval.core.errors import InvalidFile
from replayeval.core.files import portable_name, read_text, write_text
from tests.core.strategies import quick, texts

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
AWKWARD = ["a", "A", "a/b", "a-b", "../a", ".", "", "con", "NUL", "é", "e\u0301", "x" * 300]


@quick
@given(st.sets(st.sampled_from(AWKWARD) | texts))
def test_names_are_safe_and_distinct_on_any_file_system(names):
    made = {portable_name(name) for name in names}
    assert len(made) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", name) for name in made)
    # Windows reserves these with any extension.
    assert not {name.partition(".")[0] for name in made} & {"con", "nul"}


def test_a_plain_name_is_kept_and_the_recipe_for_others_is_fixed():
    assert portable_name("create-billing_2") == "create-billing_2"
    assert portable_name("A") == "a.559aead0"


def test_writing_makes_folders_and_leaves_no_draft(tmp_path):
    path = tmp_path / "a" / "b.yaml"
    write_text(path, "é\n")
    assert path.read_bytes() == "é\n".encode()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), InvalidFile), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch, failure, raised):
    def fail(descriptor):
        raise failure

    path = tmp_path / "a.yaml"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_text(path, "new")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@posix
def test_writing_keeps_a_link_and_the_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_text(link, "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == 0o600


def test_a_folder_or_a_missing_file_is_a_clear_error(tmp_path):
    with pytest.raises(InvalidFile, match="cannot be written"):
        write_text(tmp_path, "text")
    with pytest.raises(InvalidFile, match="missing: cannot be read"):
        read_text(tmp_path / "missing")


def test_an_old_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "a").write_bytes("one\ncafé\n".encode("latin-1"))
    with pytest.raises(InvalidFile, match="a:2: byte 0xe9 is not valid text"):
        read_text(tmp_path / "a")


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    (tmp_path / "a").write_bytes(bytes((1 << 20) + 1))
    with pytest.raises(InvalidFile, match="larger than 1 MB"):
        read_text(tmp_path / "a")


def test_a_file_error_crosses_processes_whole(tmp_path):
    error = InvalidFile(tmp_path, "wrong", line=3, hint="Fix it.")
    twin = pickle.loads(pickle.dumps(error))
    assert (str(twin), twin.line) == (str(error), 3)
