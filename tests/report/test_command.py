from dataclasses import replace

import pytest
from click.testing import CliRunner

from replayeval.cli.main import main
from replayeval.report.compare import change, with_baseline
from replayeval.report.files import write_reports
from tests.support.results import case_of, mixed_result, result_of


@pytest.fixture
def report(tmp_path, monkeypatch):
    """Run the command in a folder with whole.json, and its shards 1.json and 2.json."""
    monkeypatch.chdir(tmp_path)
    whole = mixed_result()
    write_reports(whole, json=tmp_path / "whole.json")
    for index in (1, 2):
        shard = replace(whole, cases=whole.cases[index - 1 :: 2], shard=(index, 2))
        write_reports(shard, json=tmp_path / f"{index}.json")
    return lambda *args: CliRunner().invoke(main, ["report", *args], catch_exceptions=False)


@pytest.mark.parametrize("option", ["--json", "--junit", "--html", "--markdown"])
def test_two_merged_shards_equal_one_whole_run(report, tmp_path, option):
    whole, merged = report("whole.json", option, "a"), report("2.json", "1.json", option, "b")
    assert (merged.output, merged.exit_code) == (whole.output, 1)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["1.json"], "no result for shard 2/2"),
        (["1.json", "2.json", "1.json"], "shard 1/2 is given twice"),
        (["1.json", "whole.json"], "whole.json is not one of 2 shards"),
        (["whole.json", "whole.json"], "give one as --baseline"),
        (["nowhere.json"], "nowhere.json: cannot be read"),
        (["whole.json", "--html", "whole.json"], "is a result being read"),
    ],
)
def test_results_that_do_not_add_up_are_refused(report, args, message):
    done = report(*args)
    assert done.exit_code == 2
    assert message in done.output


def test_a_partial_merge_cannot_pass(report, tmp_path):
    write_reports(result_of(case_of("a"), shard=(1, 2)), json=tmp_path / "green.json")
    done = report("green.json", "--partial")
    assert done.exit_code == 3
    assert "UNKNOWN shard 2/2" in done.output


@pytest.mark.parametrize(
    ("verdicts", "fields", "code"),
    [
        (["pass"], {}, 0),
        (["pass", "stale"], {}, 3),
        (["unknown", "error"], {}, 1),
        (["fail"], {"not_undone": ["configs/a"]}, 4),
        (["pass"], {"interrupted": True}, 130),
        ([], {}, 2),
    ],
)
def test_it_exits_as_the_run_would(report, tmp_path, verdicts, fields, code):
    result = result_of(*(case_of(verdict, verdict) for verdict in verdicts), **fields)
    write_reports(result, json=tmp_path / "r.json")
    assert report("r.json").exit_code == code


def test_a_baseline_lists_regressions_and_fixes(report, tmp_path):
    write_reports(result_of(case_of("a"), case_of("b", "fail")), json=tmp_path / "old.json")
    now = result_of(case_of("a", "stale"), case_of("b"), case_of("c"))
    write_reports(now, json=tmp_path / "new.json")
    assert "1 regression, 1 fix, 1 new" in report("new.json", "--baseline", "old.json").output


def test_another_models_result_is_the_baseline_only_where_each_side_has_one_model():
    def changes(*models):
        now = result_of(*(case_of("a", "fail", model=model) for model in models))
        compared = with_baseline(now, result_of(case_of("a", model="old")))
        return [change(case, compared) for case in compared.cases]

    assert changes("new") == ["regression"]
    assert changes("new", "old") == ["new", "regression"]
