import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent


def test_the_page_on_writing_a_kernel_runs():
    page = (ROOT / "docs/writing-a-kernel.md").read_text(encoding="utf-8")
    launched, tiled = re.findall(r"```python\n(.*?)```", page, re.S)
    names = {}
    for code in (launched, tiled):
        exec(code, names)
        np.testing.assert_array_equal(names.pop("trace").outputs["y"], 2 * np.arange(1001))


def test_every_link_between_pages_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!http|\.\.\.)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
