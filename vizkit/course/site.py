"""The course as static pages, from the notebooks' stored outputs. They need no kernel, server or network.

Usage: python -m vizkit.course.site FOLDER
"""

import re
import sys
from html import escape
from pathlib import Path

import nbformat
import plotly.io
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from plotly.offline import get_plotlyjs
from pygments.formatters import HtmlFormatter

from vizkit.course.working_copy import course_notebooks
from vizkit.errors import InputError
from vizkit.trace.files import refuse_foreign, write_text
from vizkit.views.display import html_page

_PLOTLY = "application/vnd.plotly.v1+json"
_NAVIGATION = '<nav><a href="index.html">The course</a> <a href="glossary.html">Glossary</a></nav>'
_HEADING = "<h1>From no Ascend at all to production kernels</h1>"
_INTRODUCTION = (
    f"{_HEADING}<p>Every picture is a real run on a simulated vector core, "
    "and plays right here. To change the code and do the exercises, run <code>make lab</code>. "
    'The <a href="gallery/index.html">gallery</a> has every operator\'s examples.</p>'
)


def write_site(folder: Path, notebooks: list[Path]) -> Path:
    """Write a page for each notebook, and index.html, whose path is returned. The gallery belongs in gallery/."""
    index = folder / "index.html"
    refuse_foreign(index, _HEADING)
    for path in notebooks:
        refuse_foreign(folder / f"{path.stem}.html", _NAVIGATION)
    if not index.exists():  # beside our index, another version of the script is ours too
        refuse_foreign(folder / "plotly.min.js", get_plotlyjs())

    style = Path(__file__).with_name("site.css").read_text("utf-8") + _code_colors()
    write_text(folder / "plotly.min.js", get_plotlyjs())
    entries = []
    for path in notebooks:
        notebook = nbformat.read(path, as_version=4)
        title, question = _opening(notebook)
        write_text(folder / f"{path.stem}.html", html_page(title, _NAVIGATION + _body(notebook), style))
        entries.append(f'<a class="lesson" href="{path.stem}.html"><b>{escape(title)}</b>{escape(question)}</a>')
    write_text(index, html_page("The vizkit course", f"<main>{_INTRODUCTION}{''.join(entries)}</main>", style))
    return index


def _opening(notebook: NotebookNode) -> tuple[str, str]:
    """The title, and the question in bold that follows it."""
    heading, _, text = notebook.cells[0].source.partition("\n")
    question = re.search(r"\*\*(.*?)\*\*", text, re.DOTALL)
    return heading.lstrip("# "), question[1].replace("`", "") if question else ""


def _body(notebook: NotebookNode) -> str:
    outputs = []
    for cell in notebook.cells:
        if cell.cell_type == "code":  # a finished progress bar leaves an output with no data
            cell.outputs = [output for output in cell.outputs if output.get("data", True)]
            outputs += cell.outputs
    charts = [output for output in outputs if _PLOTLY in output.get("data", {})]
    for number, output in enumerate(charts):  # nbconvert would drop them
        figure = output.data[_PLOTLY]
        options = {"include_plotlyjs": False, "full_html": False, "validate": False, "config": figure.get("config")}
        output.data = {"text/html": plotly.io.to_html(figure, div_id=f"chart-{number}", **options)}
    # The other templates ask a CDN for require.js and MathJax.
    exporter = HTMLExporter(template_name="basic", exclude_input_prompt=True, exclude_output_prompt=True)
    body, _ = exporter.from_notebook_node(notebook)
    body = re.sub(r'(href="\w+)\.ipynb', r"\1.html", body)
    return '<script src="plotly.min.js"></script>' * bool(charts) + f"<main>{body}</main>"


def _code_colors() -> str:
    light, dark = (HtmlFormatter(style=name).get_token_style_defs(".highlight") for name in ("xcode", "github-dark"))
    return "".join(
        f"@media (prefers-color-scheme: {scheme}) {{ {' '.join(rules)} }}"
        for scheme, rules in (("light", light), ("dark", dark))
    )


if __name__ == "__main__":
    (name,) = sys.argv[1:]
    try:
        print(f"Read the course: {write_site(Path(name), course_notebooks()).resolve().as_uri()}")
    except InputError as error:
        sys.exit(str(error))
