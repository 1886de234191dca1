"""What the HTML report shows of a run, and how it fits wide and narrow screens."""

import pytest

from example.scripted_model import Call
from replayeval.report.files import load_result
from tests.support.conversations import ASKS_FIRST, careful
from tests.support.model import in_turn
from tests.support.projects import CONFIGURE, rest_suite
from tests.support.results import four_models_result, mixed_result

LAPTOP, PHONE = (1280, 720), (375, 667)

BROKEN_WORDS = """() => {
  const broken = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const lines = new Set([...range.getClientRects()].map((box) => box.top));
      if (lines.size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def overflow(page, selector):
    return page.eval_on_selector(selector, "(box) => box.scrollWidth - box.clientWidth")


@pytest.fixture
def project(rest_project, model_server):
    configure = Call("configure", {"name": "billing", "timeout": 60})
    model_server.script = in_turn(Call("get", {"name": "billing"}), configure, "Done.")
    return rest_project


def result_of_run(project):
    project.cli("run", "--json", "result.json")
    return load_result(project.path / "result.json")


def test_an_applied_fault_is_one_request(opened, project):
    fault = {"request": "PATCH /configs/billing", "status": 503, "applied": True}
    project.write("replayeval.yaml", rest_suite({**CONFIGURE, "faults": [fault]}))
    project.record()
    page = opened(result_of_run(project))
    assert page.locator(".request summary:has-text('PATCH')").all_inner_texts() == [
        "config PATCH /configs/billing 503 fault applied"
    ]


def test_model_calls_are_numbered_and_marked_from_the_one_that_drifted(opened, project):
    project.write("replayeval.yaml", rest_suite(CONFIGURE))
    project.record()
    project.edit("replayeval.yaml", "owner: ops", "owner: finance")
    page = opened(result_of_run(project))
    assert "model call 2 differs" in page.inner_text(".findings")
    marked = page.locator(".step:has-text('replayed after drift') .role").all_inner_texts()
    assert [text.split() for text in marked] == [["model", "call", "2"], ["model", "call", "3"]]


def test_a_conversation_is_shown_turn_by_turn(opened, project, model_server):
    model_server.script = careful
    first, second = ASKS_FIRST["turns"]
    turns = [first, {**second, "expect": {"reply": {"$contains": "sixty"}}}]
    project.write("replayeval.yaml", rest_suite({**ASKS_FIRST, "turns": turns}))
    project.record()
    result = result_of_run(project)
    result.cases[0].runs[0].conversation[1].speaker = "simulator"
    page = opened(result, size=PHONE)
    one, two = (" ".join(text.split()) for text in page.locator(".turn").all_inner_texts())
    assert one.startswith("Turn 1 user Raise billing's timeout model call 1 get")
    assert "pass turn 1: reply" in one and "changed" not in one.replace("nothing else changed", "")
    assert two.startswith("Turn 2 ✕first to go wrong simulated user Yes, to 60 model call 3")
    assert "fail turn 2: reply" in two
    assert "60" in page.locator(".turn ins").all_inner_texts()
    page.click("text=Go to turn 2")
    assert 0 <= page.locator(".turn.fail").bounding_box()["y"] < 100
    assert (page.evaluate(BROKEN_WORDS), overflow(page, "html")) == ([], 0)


def test_a_count_of_runs_says_that_it_counts_passes(opened):
    page = opened(mixed_result(), "#case=delete")
    for selector in ("#grid [aria-pressed=true]", "h2"):
        assert "fail (3/4 passed)" in " ".join(page.inner_text(selector).split())


@pytest.mark.parametrize("size", [LAPTOP, (1024, 768), PHONE], ids=str)
def test_four_models_fit_and_no_word_is_broken(opened, size):
    page = opened(four_models_result(), size=size)
    assert [overflow(page, box) for box in ("html", "#scroller", "#detail")] == [0, 0, 0]
    assert page.evaluate(BROKEN_WORDS) == []
    for title in ("Side by side", "Against the baseline", "Repeats", "Cost and time"):
        page.click(f"#views >> text={title}")
        assert (page.evaluate(BROKEN_WORDS), overflow(page, "html")) == ([], 0)


def test_warnings_leave_room_for_the_list(opened):
    result = mixed_result()
    result.interrupted, result.not_undone = True, [f"configs/left-{n}" for n in range(40)]
    page = opened(result, size=(1280, 600))
    assert page.locator("#scroller").bounding_box()["height"] > 250
    assert page.locator("#grid tbody tr").first.bounding_box()["y"] < 560


def test_on_a_phone_choosing_a_case_scrolls_to_it(opened):
    page = opened(mixed_result(), size=PHONE)
    page.click("#grid th:has-text('greet')")
    assert 0 <= page.locator("h2").bounding_box()["y"] < 150
    page.click("#to-list")
    assert 0 <= page.locator("#search").bounding_box()["y"] < 150
    linked = opened(mixed_result(), "#case=route", size=PHONE)
    assert 0 <= linked.locator("h2").bounding_box()["y"] < 150


def test_on_a_phone_a_long_name_wraps_and_does_not_widen_the_page(opened):
    result = mixed_result()
    for case in result.cases:
        case.name += "x" * 200
        case.runs[0].after["configs/billing"] = {"last_modified": 1798206050738, "key": "k" * 300}
    page = opened(result, size=PHONE)
    assert [overflow(page, box) for box in ("html", "#detail")] == [0, 0]
    assert [word for word in page.evaluate(BROKEN_WORDS) if len(word) < 100] == []
