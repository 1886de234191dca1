"""Reading a folder's files as they were at a commit."""

from __future__ import annotations

import io
import os
import subprocess
from pathlib import Path

from replayeval.core.errors import UsageError, location


def files_at(ref: str, folder: Path) -> dict[Path, bytes]:
    """Return the content of each file that was under a folder at a commit.

    The folder need not exist, either now or then. Raises `UsageError`.
    """
    start = next(place for place in (folder, *folder.parents) if place.is_dir())
    commit = _commit(ref, start)
    inside = folder.relative_to(start).as_posix()
    listing = _git(start, "ls-tree", "-r", "-z", commit, "--", f"{inside}/").stdout
    blobs: dict[Path, bytes] = {}
    for entry in filter(None, listing.split(b"\0")):
        description, _, name = entry.partition(b"\t")
        _mode, kind, object_id = description.split()
        if kind == b"blob":
            blobs[start / os.fsdecode(name)] = object_id
    # One process reads all the files. It sends "ID TYPE SIZE", the content, and a blank line.
    wanted = b"".join(object_id + b"\n" for object_id in blobs.values())
    stream = io.BytesIO(_git(start, "cat-file", "--batch", given=wanted).stdout)
    files = {}
    for path in blobs:
        size = stream.readline().split()[-1]
        if not size.isdigit():
            raise UsageError(f"git lacks the content of {location(path)} at {ref}; fetch it first")
        files[path] = stream.read(int(size))
        stream.readline()
    return files


def _commit(ref: str, folder: Path) -> str:
    arguments = ("--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    found = _git(folder, "rev-parse", *arguments, may_fail=True)
    if found.returncode == 0:
        return found.stdout.decode().strip()
    if found.returncode != 1:
        raise UsageError(
            f"diff compares cassettes with a git commit, but in {location(folder)} git says:\n"
            f"  {_complaint(found)}"
        )
    raise UsageError(
        f'git has no commit "{ref}"\n'
        "  Commit the cassettes first, or name a branch or a commit with --against."
        " A shallow clone may have to fetch it."
    )


def _git(
    folder: Path, *arguments: str, given: bytes = b"", may_fail: bool = False
) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--literal-pathspecs", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, input=given, capture_output=True, check=False)
    except OSError as error:
        raise UsageError(f"diff needs git, which did not start: {error.strerror}") from None
    if done.returncode and not may_fail:
        raise UsageError(f"git {arguments[0]} failed: {_complaint(done)}")
    return done


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return done.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
