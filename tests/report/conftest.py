import shutil

import pytest

from replayeval.report.files import write_reports

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def opened(browser, tmp_path):
    """Open a result's page offline. It may log no error and ask for nothing else."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    path, trouble = tmp_path / "report.html", []

    def open_page(result, fragment="", size=(1400, 900)):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent))
        write_reports(result, html=path)
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    context.close()
    assert trouble == []
