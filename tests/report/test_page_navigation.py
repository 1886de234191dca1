"""Finding one's way in the HTML report: its address, Back, the keys and the search."""

import pytest

from tests.support.results import case_of, hostile_result, mixed_result, result_of


def shown(page):
    """Return the open case's name, and its track and model."""
    name = page.evaluate("document.querySelector('h2').firstChild.data")
    return name, page.inner_text("#detail p.faint >> nth=0").partition(" · ")[0]


def fragment(page):
    return page.evaluate("location.hash")


def wait_for_case(page, name):
    page.wait_for_selector(f"h2:text-matches('^{name}')")


def test_a_filtered_page_opens_the_same_from_its_address(opened):
    page = opened(mixed_result())
    page.click(".chip:has-text('stale')")
    page.fill("#search", "be kind")
    again = opened(mixed_result(), fragment(page))
    assert shown(again) == shown(page) == ("create", "anthropic:large")
    assert again.input_value("#search") == "be kind"
    assert again.inner_text(".chip[aria-pressed=true]") == "stale 1"


def test_an_address_names_its_case_and_so_outlives_the_order(opened):
    page = opened(result_of(case_of("a"), case_of("b & c/#1"), case_of("d")))
    page.click("#grid th:has-text('b & c')")
    later = result_of(case_of("new", "fail"), case_of("d"), case_of("a"), case_of("b & c/#1"))
    assert shown(opened(later, fragment(page)))[0] == "b & c/#1"
    without = opened(result_of(case_of("a")), fragment(page))
    assert without.inner_text("#missing") == 'This report has no case named "b & c/#1".'


def test_any_name_survives_the_address(opened):
    page = opened(hostile_result())
    page.keyboard.press("ArrowRight")
    assert shown(opened(hostile_result(), fragment(page)))[1] == "other"


def test_a_change_of_address_is_followed(opened):
    page = opened(mixed_result())
    page.evaluate("location.hash = 'case=greet&on=anthropic:large'")
    wait_for_case(page, "greet")
    assert shown(page) == ("greet", "anthropic:large")


def test_back_retraces_cases_and_takes_a_typed_word_as_one_step(opened):
    page = opened(mixed_result())
    page.click("#grid th:has-text('route')")
    page.keyboard.type("/greet")
    for name in ("route", "configure"):
        page.go_back()
        wait_for_case(page, name)
        assert page.input_value("#search") == ""
    page.go_forward()
    wait_for_case(page, "route")


def test_the_theme_survives_a_reload(opened):
    page = opened(mixed_result())
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.click("#theme")
    page.reload()
    assert page.evaluate(background) != light


def test_with_tracks_the_keys_keep_to_the_filter(opened):
    verdicts = {"a": ("fail", "pass"), "b": ("pass", "pass"), "c": ("pass", "fail")}
    cases = [
        case_of(name, verdict, model=None, track=track)
        for name, row in verdicts.items()
        for track, verdict in zip(("full", "terse"), row, strict=True)
    ]
    page = opened(result_of(*cases), "#only=fail")
    visited = []
    for key in ("ArrowRight", "j", "j", "ArrowLeft", "k"):
        page.keyboard.press(key)
        visited.append(shown(page))
    assert visited == [("a", "full"), *[("c", "terse")] * 3, ("a", "full")]


@pytest.mark.parametrize("verdict", ["pass", "fail", "error", "stale", "unknown"])
def test_a_verdicts_word_finds_its_cases(opened, verdict):
    verdicts = ["pass", "fail", "error", "stale", "unknown"]
    page = opened(result_of(*(case_of(f"c{n}", other) for n, other in enumerate(verdicts))))
    page.fill("#search", verdict.upper())
    assert page.locator("#grid .badge").all_inner_texts()[0].endswith(verdict)
    assert page.locator("#grid .badge").count() == 1


def test_regressions_come_first_and_their_rows_open_the_case(opened):
    cases = [
        case_of("always-failed", "fail", baseline="fail"),
        case_of("mended", baseline="fail"),
        case_of("broken", "stale", baseline="pass"),
    ]
    page = opened(result_of(*cases, compared=True))
    assert page.locator("#grid tbody th").all_inner_texts() == ["broken", "always-failed", "mended"]
    assert shown(page)[0] == "broken"
    page.fill("#search", "always")
    page.click("#views >> text=Against the baseline")
    assert page.locator("#table tbody td:first-child").all_inner_texts() == ["regression", "fix"]
    page.click("#table td:has-text('fix')")
    assert shown(page)[0] == "mended" and page.is_visible("#detail")


@pytest.mark.parametrize("has_clipboard", [True, False], ids=["file", "plain http"])
def test_the_next_command_can_be_copied(opened, has_clipboard):
    step = f"to rerun: replayeval run --case 'a: {has_clipboard}'"
    page = opened(result_of(case_of("a", "fail", next_step=step)))
    if not has_clipboard:
        page.evaluate("navigator.clipboard.writeText = undefined")
    page.click("button.copy")
    page.wait_for_selector("button:text('Copied')")
    assert page.evaluate("navigator.clipboard.readText()") == step.removeprefix("to rerun: ")
