"""Draw docs/report.png: the example's HTML report, after a tool was edited to misspell a field."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent


def write_report(folder):
    for name in ("cassettes", "example", "fixtures"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "replayeval.yaml", folder)
    run = [sys.executable, "-B", "-m", "replayeval", "run"]
    subprocess.run([*run, "--json", "main.json"], cwd=folder, check=True)
    tools = folder / "example" / "tools.py"
    tools.write_text(tools.read_text().replace('{"timeout": timeout}', '{"timout": timeout}'))
    flags = ["--baseline", "main.json", "--html", "report.html"]
    subprocess.run([*run, *flags], cwd=folder, check=False)
    return folder / "report.html"


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(offline=True, viewport={"width": 1520, "height": 1060})
    page.goto(write_report(Path(scratch)).as_uri())
    page.screenshot(path=ROOT / "docs" / "report.png")
