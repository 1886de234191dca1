"""Undo and restore, when the service, the disk or the process gives out."""

import errno
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from replayeval.adapters.errors import Surprise
from replayeval.core.errors import InvalidFile, UsageError
from replayeval.core.http import NoResponse
from tests.live.harness import abandon, at, journal_in, restore_on, send, session_on
from tests.support.rest import RestService


def busy_case(session):
    case = session.case("config")
    case.seed(at("configs/lent"), {"timeout": 2})
    case.seed(at("routes/seeded"), "exists")
    send(case, "POST /routes", {"name": "made", "weight": 1})
    send(case, "PUT /projects/shop", {})
    send(case, "POST /projects/shop/flags", {"key": "dark"})
    send(case, "DELETE /configs/lent")
    return case


def lend(rest):
    rest.add("/configs", name="lent", timeout=1, owner="ana")
    rest.add("/routes", name="theirs", weight=1)
    return rest.snapshot()


@pytest.mark.parametrize("skip", range(0, 42, 2))
def test_any_one_write_may_fail(rest, tmp_path, skip):
    before = lend(rest)
    effect, applied = [("drop", True), (500, True), (429, False), ("drop", False)][skip // 2 % 4]
    rest.fail("^(?!GET)", effect, applied=applied, skip=skip)
    with session_on(rest, tmp_path, borrow=["configs/lent"]) as session:
        busy_case(session)
        assert session.undo() == []
    assert not rest.faults[0].times
    assert rest.snapshot() == before


def test_the_agent_sees_a_drop_and_the_changes_show_what_was_applied(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("routes/first"), "exists")
        rest.fail("POST /routes", "drop", applied=True)
        answer = send(case, "POST /routes", {"name": "made", "weight": 1})
        assert (answer.response, list(answer.changes)) == (
            NoResponse("dropped"),
            [at("routes/made")],
        )
        again = send(case, "POST /routes", {"name": "made", "weight": 1})
        assert list(again.changes) == [at("routes/made#2")]
    assert rest.items == {}


def test_a_write_that_is_applied_after_its_timeout_is_undone(rest, tmp_path):
    go_on, applied = threading.Event(), threading.Event()
    with session_on(rest, tmp_path, timeout=0.5) as session:
        case = session.case("config")
        case.seed(at("routes/first"), "exists")
        rest.fail("POST /routes", go_on.wait)
        answer = send(case, "POST /routes", {"name": "late", "weight": 1})
        assert (answer.response, answer.changes) == (NoResponse("timeout"), {})
        go_on.set()
        while len(rest.items) < 2:
            applied.wait(0.01)
        assert session.undo() == []
    assert rest.items == {}


def test_a_create_whose_answer_never_came_is_found_by_restore(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("routes/first"), "exists")
        rest.fail("POST /routes", "drop", applied=True)
        rest.fail("GET /routes$", "drop", skip=1, times=99)
        assert send(case, "POST /routes", {"name": "lost", "weight": 1}).source == "unknown"
        abandon(session)
    rest.faults.clear()
    theirs = rest.add("/routes", name="theirs", weight=1)
    restored = restore_on(rest, tmp_path)
    assert (len(restored.undone), restored.left) == (2, [])
    assert list(rest.items.values()) == [theirs]


@pytest.mark.parametrize("effect", ["drop", 500])
@pytest.mark.parametrize("survives", [0, 2])
def test_a_service_that_dies_during_undo_is_restored_later(rest, tmp_path, effect, survives):
    before = lend(rest)
    with session_on(rest, tmp_path, borrow=["configs/lent"]) as session:
        busy_case(session)
        rest.fail(
            "^(?!GET)", lambda: rest.fail("", effect, times=9999), applied=True, skip=survives
        )
        assert any("routes/seeded" in line for line in session.undo())
        with pytest.raises(Surprise, match="not undone"):
            session.case("config")
    with pytest.raises(UsageError, match="replayeval restore"), session_on(rest, tmp_path):
        pass
    rest.faults.clear()
    assert restore_on(rest, tmp_path).left == []
    assert rest.snapshot() == before
    assert not journal_in(tmp_path).exists()


@pytest.mark.parametrize("edit", [{"timeout": 99}, {"note": "mine now"}])
def test_what_a_colleague_has_changed_since_is_left_and_named(rest, tmp_path, edit):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/a"), "exists")
        rest.answer("PATCH", "/configs/a", edit)
        send(case, "PUT /configs/b", {})
        assert send(case, "DELETE /configs/a").source == "refused"
        [left] = session.undo()
    assert left.startswith("config: configs/a")
    assert left.endswith(f"{next(iter(edit))} changed")
    assert restore_on(rest, tmp_path).left == [left]
    assert restore_on(rest, tmp_path, give_up=True).left == [left]
    assert rest.items.keys() == {"/configs/a"}
    assert not journal_in(tmp_path).exists()


def test_what_the_service_changes_by_itself_does_not_stop_undo(rest, tmp_path):
    rest.defaults["configs"]["status"] = "pending"
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("configs/a"), "exists")
        rest.answer("PATCH", "/configs/a", {"status": "ready"})
        assert session.undo() == []


def test_the_journal_is_private_ignored_and_free_of_headers(rest, tmp_path):
    rest.token = "planted-token-123456"
    headers = {"authorization": f"Bearer {rest.token}"}
    seen = []
    with session_on(rest, tmp_path, headers=headers) as session:
        rest.fail("PUT /configs/a", lambda: seen.append(journal_in(tmp_path).read_text()))
        send(session.case("config"), "PUT /configs/a", {"note": "written first"}, headers)
        assert os.name != "posix" or journal_in(tmp_path).stat().st_mode & 0o777 == 0o600
        assert rest.token not in journal_in(tmp_path).read_text()
    assert "written first" in seen[0]
    assert (tmp_path / ".replayeval" / ".gitignore").read_text() == "*\n"


def test_a_torn_last_line_is_tolerated_and_other_damage_is_named(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("configs/a"), "exists")
        abandon(session)
    text = journal_in(tmp_path).read_text()
    journal_in(tmp_path).write_text("<<<<<<<\n" + text)
    with pytest.raises(InvalidFile, match=r"suite\.journal:1: "):
        restore_on(rest, tmp_path)
    journal_in(tmp_path).write_text(text + '{"entry":{"serv')
    assert restore_on(rest, tmp_path).left == []
    assert rest.items == {}


def test_restore_never_acts_on_another_service(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("configs/a"), "exists")
        abandon(session)
    with RestService() as other:
        [left] = restore_on(other, tmp_path).left
    assert rest.url in left
    assert other.requests == []


def test_on_a_full_disk_nothing_more_is_sent_and_undo_still_runs(rest, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = lend(rest)
    with session_on(rest, tmp_path, borrow=["configs/lent"]) as session:
        case = busy_case(session)
        monkeypatch.setattr(os, "fsync", full)
        assert "No space left" in send(case, "PUT /configs/more", {}).reason
        assert case.surprise
        assert "PUT /configs/more" not in rest.requests
        assert session.undo() == []
    assert rest.snapshot() == before


def test_a_second_command_on_the_suite_is_refused(rest, tmp_path):
    with session_on(rest, tmp_path), pytest.raises(UsageError, match="another live command"):
        restore_on(rest, tmp_path)


def test_a_signal_during_undo_waits_for_the_next_case(rest, tmp_path):
    before = lend(rest)
    with session_on(rest, tmp_path, borrow=["configs/lent"]) as session:
        busy_case(session)
        rest.fail("DELETE", lambda: signal.raise_signal(signal.SIGINT), times=2)
        assert session.undo() == []
        assert rest.snapshot() == before
        with pytest.raises(KeyboardInterrupt):
            session.case("config")


def test_undo_waits_for_a_request_in_flight(rest, tmp_path):
    arrived, go_on = threading.Event(), threading.Event()
    rest.fail("PUT /configs/a", lambda: (arrived.set(), go_on.wait()))
    with session_on(rest, tmp_path) as session, ThreadPoolExecutor() as threads:
        answer = threads.submit(send, session.case("config"), "PUT /configs/a", {})
        arrived.wait()
        threading.Timer(0.05, go_on.set).start()
        assert session.undo() == []
    assert answer.result().response.status == 201
    assert rest.items == {}


def test_another_suites_unfinished_journal_blocks_the_same_service(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        session.case("config").seed(at("configs/a"), "exists")
        abandon(session)
    journal_in(tmp_path).rename(journal_in(tmp_path).with_stem("other"))
    with pytest.raises(UsageError, match='suite named "other"'), session_on(rest, tmp_path):
        pass
    with RestService() as elsewhere, session_on(elsewhere, tmp_path):
        pass


def test_losing_a_race_for_a_name_leaves_the_winner_alone(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("configs/first"), "exists")
        rest.fail("POST /configs", lambda: rest.add("/configs", name="a"))
        assert send(case, "POST /configs", {"name": "a"}).response.status == 409
        assert session.undo() == []
    assert rest.items.keys() == {"/configs/a"}


def test_a_lookalike_of_an_unanswered_create_is_named_and_not_deleted(rest, tmp_path):
    with session_on(rest, tmp_path) as session:
        case = session.case("config")
        case.seed(at("routes/first"), "exists")
        rest.fail("POST /routes", "drop")
        send(case, "POST /routes", {"name": "checkout", "weight": 1})
        abandon(session)
    theirs = rest.add("/routes", name="checkout", weight=9)
    [left] = restore_on(rest, tmp_path).left
    assert f"routes/{theirs['id']}" in left
    assert list(rest.items.values()) == [theirs]
