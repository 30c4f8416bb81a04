"""Players and the widget in a real JupyterLab, with a real kernel."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

CELLS = (
    "from tests.views import kernels\ntrace = kernels.double()\ntrace",
    "kernels.reverse()",
    "import ipywidgets\nwidget, echo = trace.widget(), ipywidgets.Label()\n"
    "widget.cursor = next(event.index for event in trace.events if event.name == 'Muls')\n"
    "widget.observe(lambda change: setattr(echo, 'value', f'Python saw {change.new}'), 'cursor')\n"
    "finish = ipywidgets.Button(description='Finish')\nfinish.on_click(lambda _: setattr(widget, 'cursor', -1))\n"
    "ipywidgets.VBox([widget, echo, finish])",
)
OPTIONS = (
    *("--no-browser", "--ip=127.0.0.1", "--allow-root", "--expose-app-in-browser", "--LabApp.news_url=None"),
    *("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly"),
)


@pytest.fixture
def notebook_url(browser, tmp_path):
    nbformat.write(
        nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        ),
        tmp_path / "players.ipynb",
    )
    token = secrets.token_hex()
    folders = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | folders | {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *OPTIONS], cwd=tmp_path, env=environment) as server:
        try:
            while not (started := list(tmp_path.glob("RUNTIME/jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.1)
            url = json.loads(next(started[0].parent.glob("*.json")).read_text())["url"]
            yield f"{url}lab/tree/players.ipynb?token={token}"
        finally:
            server.terminate()


def test_several_players_and_a_widget_share_a_notebook(notebook_url, tab):
    page = tab.page
    page.set_viewport_size({"width": 1400, "height": 3600})
    page.goto(notebook_url)
    idle = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    page.wait_for_function(idle, timeout=90_000)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    players = page.locator(".player")
    expect(players).to_have_count(3, timeout=60_000)

    players.nth(1).focus()
    page.keyboard.press("Home")
    expect(players.nth(1).get_by_role("status")).to_contain_text("reads 5 from x[0]")
    expect(players.nth(0).get_by_role("status")).to_contain_text("copies 8 float32 values")

    widget = players.nth(2)
    expect(widget.get_by_role("status")).to_contain_text("Core 0, tile 0: multiplies")
    widget.get_by_role("button", name="Go to start").click()
    expect(page.get_by_text("Python saw 0", exact=True)).to_be_visible()
    page.get_by_role("button", name="Finish").click()
    expect(widget.get_by_role("status")).to_contain_text("Core 1, tile 1: gives doubled#1 back")
