"""Make the pictures in docs/images from real traces: `python docs/screenshots.py`. Needs Chromium on PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import vizkit

IMAGES = Path(__file__).parent / "images"


def main() -> None:
    trace = vizkit.run("segsum", x=vizkit.TensorSpec((1, 4, 6), "float32"), chip=vizkit.Chip(cores=4, ub_bytes=512))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "player.html")
        trace.save(path)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000}, device_scale_factor=1.5)
        page.goto(path.as_uri())
        page.locator(".player").screenshot(path=IMAGES / "player.png")


if __name__ == "__main__":
    main()
