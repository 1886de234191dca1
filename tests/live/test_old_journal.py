"""An upgrade must not strand an undo that the first release left unfinished."""

import json

from tests.live.harness import journal_in, restore_on


def kind(name, path, key=None):
    unset = dict.fromkeys(("id", "create"))
    empty = {"example": {}, "supplied": {}, "beside": {}, "hidden": [], "generated": []}
    where = {"name": name, "path": path, "collection_path": path.rpartition("/")[0], "key": key}
    wrapping = {"envelope": "", "request_envelope": "", "checked": True, "puts_id": False}
    return where | unset | empty | wrapping


def entry(number, ref, **fields):
    usual = {"service": "config", "label": "/".join([ref[0], *ref[1]]), "before": None}
    usual |= {"holds": None, "unanswered": [], "written": [], "known": None, "confirmed": False}
    return {
        "entry": usual | {"came_with": [], "scratch": "", "number": number, "ref": ref} | fields
    }


def test_a_journal_of_format_1_is_undone(rest, tmp_path):
    original = dict(rest.add("/configs", name="lent", timeout=1))
    before = rest.snapshot()
    _, changed = rest.answer("PATCH", "/configs/lent", {"timeout": 2})
    seeded = rest.add("/configs", name="seeded")
    rest.add("/routes", name="unanswered", weight=1)
    kinds = [kind("configs", "/configs/{name}"), kind("routes", "/routes/{id}", "name")]
    records = [
        {"format": 1, "service": "config", "base": rest.url, "kinds": kinds},
        entry(1, ["configs", ["lent"]], before=original, holds=changed),
        entry(2, ["configs", ["seeded"]], holds=seeded),
        entry(3, ["routes", []], known=[], unanswered=[{"name": "unanswered", "weight": 1}]),
    ]
    journal_in(tmp_path).parent.mkdir()
    journal_in(tmp_path).write_text("".join(json.dumps(record) + "\n" for record in records))
    assert restore_on(rest, tmp_path).left == []
    assert rest.snapshot() == before
