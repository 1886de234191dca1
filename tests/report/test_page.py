"""The HTML report in a real browser."""

from replayeval.core import jsontext
from replayeval.runner.result import CallResult, Turn
from tests.support.results import case_of, hostile_result, mixed_result, result_of, run_of


def names(page):
    return page.locator("#grid tbody th").all_inner_texts()


def test_it_opens_on_a_failure_with_its_transcript_state_and_next_step(opened):
    page = opened(mixed_result())
    assert page.locator("#grid thead th").all_inner_texts()[1:] == [
        "openai:small",
        "anthropic:large",
    ]
    detail = page.inner_text("#detail")
    for part in ("regression, was pass", "expected 60, got 30", "replayeval run --case configure"):
        assert part in detail
    assert "PATCH /configs/billing 200 derived" in page.inner_text(".call")
    page.click(".request summary")
    page.wait_for_selector('.request pre:has-text("timout")')
    assert page.locator(".resource ins").all_inner_texts() == ["60"]
    page.click("text=Unchanged resources (1)")
    page.click("text=configs/prod")
    page.wait_for_selector('.resource pre:has-text("timeout")')
    page.click("#views >> text=Repeats")
    assert "pass^2" in page.inner_text("#table")


def test_filters(opened):
    page = opened(mixed_result())
    page.click(".chip:has-text('stale')")
    assert names(page) == ["create"]
    assert 'recorded "Be brief.", sent "Be kind."' in page.inner_text("#detail")
    page.click(".chip:has-text('stale')")
    page.select_option("select", "smoke")
    assert names(page) == ["greet"]
    page.fill("#search", "nothing like it")
    assert page.inner_text("#detail") == "No case matches."


def test_the_keyboard_alone_is_enough(opened):
    page = opened(mixed_result())
    page.keyboard.press("j")
    assert "3 of 4 runs passed" in page.inner_text("#detail")
    page.keyboard.press("ArrowRight")
    assert "unknown" in page.inner_text("h2")
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "detail"
    page.keyboard.type("/greet\n")
    assert names(page) == ["greet"]
    assert page.evaluate("document.activeElement.id") == "case-0"


def test_light_and_dark(opened):
    page = opened(mixed_result())
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light
    page.click("#theme")
    assert page.evaluate(background) == light


def test_users_text_stays_text(opened):
    page = opened(hostile_result())
    page.evaluate("document.querySelectorAll('details').forEach((d) => { d.open = true })")
    assert page.locator("img, a").count() == 0
    text = page.inner_text("body")
    assert "</script><img src=x onerror=alert(1)><!-- ]]> &" in page.inner_text("h2")
    assert r"$title \x1b[31m\x1b]0;t\x07 \x00\x9b\u202e" in text
    assert not set(text) & set("\x1b\x07\x9b\u202e")
    assert "NOT UNDONE" in page.inner_text(".alarm")


def test_numbers_are_shown_as_they_were_written(opened):
    args = jsontext.loads('{"v": 1.10, "n": 12345678901234567890123}')
    run = run_of(turns=[Turn(tool_calls=[CallResult("set", args)])])
    page = opened(result_of(case_of("a", runs=[run])))
    assert '{"v": 1.10, "n": 12345678901234567890123}' in page.inner_text(".call")


def test_at_2000_cases_it_draws_a_page_of_rows_and_reaches_any_case(opened):
    cases = [case_of(f"case-{n}", "fail" if n == 1500 else "pass") for n in range(2000)]
    page = opened(result_of(*cases), "#300")
    assert "case-300" in page.inner_text("h2")
    assert names(page)[0] == "case-1500"
    assert page.inner_text("#count") == "400 of 2000 shown"
    page.fill("#search", "case-1999")
    assert names(page) == ["case-1999"]
