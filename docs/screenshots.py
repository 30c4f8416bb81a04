"""Make the pictures in docs/images from real traces: `python docs/screenshots.py`. Needs Chromium on PATH."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import vizkit
from vizkit import ops

IMAGES = Path(__file__).parent / "images"
# For each operator's page: an example, and the store after which it is drawn.
MOMENTS = {
    "segsum": ("padded-bfloat16", 6),
    "interleave_rope": ("short-prompt", 0),
    "scatter_elements": ("collisions", 0),
    "scatter_pa_cache": ("rope", -1),
    "tgather": ("every-fourth", 0),
}


def shoot(page: Page, html: str, selector: str, name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "player.html")
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        # The ribbon of moving data would cross a cropped panel with neither of its ends in sight.
        style = None if selector == ".player" else ".travel { display: none }"
        page.locator(selector).screenshot(path=IMAGES / f"{name}.png", style=style)


def shoot_sweep(page: Page) -> None:
    result = vizkit.sweep("segsum", x="1x1xT:D", ub=2048, over={"T": range(80, 125), "D": ["fp16", "bf16", "fp32"]})
    shoot(page, result.chart().to_html(div_id="sweep"), "#sweep", "sweep")


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 1000}, device_scale_factor=1.5)
        x = vizkit.TensorSpec((1, 4, 6), "float32")
        trace = vizkit.run("segsum", x=x, chip=vizkit.Chip(cores=4, ub_bytes=512))
        shoot(page, trace.show().page(), ".player", "player")

        mamba = vizkit.run("segsum", x=vizkit.TensorSpec((1, 80, 8, 256), "float16"), chip="Ascend910B3")
        shoot(page, mamba.show(block=12).page(), "section.launch", "large")

        page.set_viewport_size({"width": 1000, "height": 1000})
        for name, (wanted, store) in MOMENTS.items():
            example = next(each for each in ops.operators()[name].examples if each.name == wanted)
            trace = vizkit.run(name, chip=example.chip, **example.arguments)
            stores = [event.index for event in trace.events if event.kind == "copy_out"]
            shoot(page, trace.show(event=stores[store]).page(), "section.picture", name)
        shoot_sweep(page)


if __name__ == "__main__":
    main()
