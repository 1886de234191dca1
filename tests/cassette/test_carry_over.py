"""Real traffic in every wire format, as if it had been recorded again under another prompt."""

import difflib
import re

import pytest

from replayeval.cassette.carry_over import with_old_values
from replayeval.cassette.file import cassette_text, parse_cassette
from replayeval.cassette.importing import imported, read_exchanges
from replayeval.cassette.provider_ids import id_pairs
from replayeval.cassette.recording import Cassette
from replayeval.core.secrets.redaction import Redactor
from tests.cassette.recordings import GENERATED, recording
from tests.support.shared import SHARED

TRAFFIC = sorted(SHARED.glob("*model-traffic/*.yaml"))


@pytest.mark.skipif(not TRAFFIC, reason="../shared has no model traffic")
@pytest.mark.parametrize("path", TRAFFIC, ids=lambda path: path.stem)
def test_fresh_ids_and_signatures_leave_no_trace(path):
    text = cassette_text(imported(read_exchanges(path, pytest.fail), Redactor({}, []), {}))
    old = parse_cassette(path, text)
    fresh = text
    for id, _ in id_pairs(old.runs[0], old.runs[0]):
        fresh = fresh.replace(id, id + "Zz")
    kept = cassette_text(with_old_values(old, parse_cassette(path, fresh), {}))
    assert list(difflib.unified_diff(text.split("\n"), kept.split("\n"), n=0)) == []


def written(*runs):
    return parse_cassette(SHARED, cassette_text(Cassette(list(runs))))


def test_each_run_keeps_its_old_values_only_if_its_tools_did_the_same():
    old = written(recording(mark="old-1"), recording(mark="old-2", clock=1700000100))
    same = recording(mark="new-1", route_id="r-00001", clock=1800000000, reply="Added")
    other = recording(mark="new-2", route_id="r-00002", clock=1800000100, weight=6)
    kept = with_old_values(old, written(same, other), GENERATED)
    first, second = (cassette_text(Cassette([run])) for run in kept.runs)
    assert first == cassette_text(Cassette(old.runs[:1])).replace("Made", "Added")
    assert second == cassette_text(written(other))


def test_a_short_id_in_changed_words_cannot_be_put_back():
    old, new = written(recording(route_id=17)), written(recording(route_id=23, reply="Added"))
    text = cassette_text(with_old_values(old, new, GENERATED))
    assert text == cassette_text(new) and not re.search(r"\b17\b", text)
