"""`vizkit lab`, and the tour inside the JupyterLab that it starts."""

import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from vizkit.course.working_copy import course_notebooks

PATIENCE_S = 60  # for a busy machine; nothing waits this long when all is well
OFFLINE_AND_DRIVABLE = (
    "--no-browser",
    "--ip=127.0.0.1",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
)
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):  # asks for the browser first, so that no server starts if there is none
    home = tmp_path_factory.mktemp("home")
    private = {f"JUPYTER_{kind}_DIR": str(home / kind.lower()) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "vizkit.cli", "lab", *OFFLINE_AND_DRIVABLE],
            cwd=home,
            env=os.environ | private | {"IPYTHONDIR": str(home / "ipython")},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + PATIENCE_S
        while "is running at" not in (home / "log").read_text():
            assert server.poll() is None, (home / "log").read_text()
            assert time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        running = json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())
        yield SimpleNamespace(address=f"{running['url']}?token={running['token']}", folder=home / "vizkit-course")
    finally:
        server.terminate()
        server.wait(PATIENCE_S)


def cell(page, source):
    """The code cell that holds this text, scrolled into view."""
    found = page.locator(".jp-CodeCell", has=page.locator(".jp-InputArea", has_text=source))
    found.scroll_into_view_if_needed()
    return found


def in_python(page, expression):
    """The repr of an expression in the notebook's kernel."""
    script = f"""async (expression) => {{
        const request = {{code: "", silent: true, user_expressions: {{expression}}}};
        const reply = await {NOTEBOOK}.sessionContext.session.kernel.requestExecute(request).done;
        return reply.content.user_expressions.expression.data["text/plain"];
    }}"""
    return page.evaluate(script, expression)


def step_and_play(player):
    def picture():
        return player.locator("canvas").evaluate_all("canvases => canvases.map(canvas => canvas.toDataURL())")

    caption = player.get_by_role("status")
    player.get_by_role("slider", name="Position").fill("0")
    first_words, first_picture = caption.text_content(), picture()
    player.get_by_role("button", name="Step forward").click()
    expect(caption).not_to_have_text(first_words)

    player.get_by_role("button", name="Play", exact=True).click()
    expect(caption).to_contain_text("copies", timeout=PATIENCE_S * 1000)
    player.get_by_role("button", name="Pause").click()
    assert picture() != first_picture


def test_the_tour_plays_as_stored_and_after_running_it(lab, tab):
    assert {path.name for path in lab.folder.glob("*.ipynb")} == {path.name for path in course_notebooks()}
    page = tab.page
    page.set_default_timeout(PATIENCE_S * 1000)
    page.goto(lab.address)
    page.wait_for_function(f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'")
    assert page.evaluate(f"{NOTEBOOK}.context.path") == "00_tour.ipynb"

    first_player = page.locator(".jp-CodeCell").nth(1)
    first_player.scroll_into_view_if_needed()
    step_and_play(first_player)

    page.evaluate("window.jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    assert page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")
    step_and_play(cell(page, "rope = vizkit.run"))

    # Python placed the widget's cursor, and sees it move.
    widget = cell(page, "rope.widget()")
    expect(widget.get_by_role("status")).to_contain_text("even lanes", timeout=PATIENCE_S * 1000)
    placed = int(in_python(page, "player.cursor"))
    widget.get_by_role("button", name="Step forward").click()
    assert int(in_python(page, "player.cursor")) > placed
