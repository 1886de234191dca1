"""A case that checks nothing can be recorded, but it never passes."""

from tests.support.projects import rest_suite


def test_it_is_reported_as_recorded_each_time(rest_project):
    greet = {"name": "greet", "user": "Hi", "expect": {"calls": []}}
    rest_project.write("replayeval.yaml", rest_suite(greet, {"name": "draft", "user": "Hi"}))
    for _ in range(2):
        outcome = rest_project.record("--junit", "junit.xml")
        assert (outcome.code, outcome.verdicts) == (0, {"greet": "pass", "draft": "recorded"})
        assert "1 of 2 cases passed, 1 recorded" in outcome.output
        assert rest_project.read("junit.xml").count("<skipped") == 1
    assert "1 of 1 case recorded" in rest_project.record("--case", "draft").output
    assert rest_project.run().code == 2
