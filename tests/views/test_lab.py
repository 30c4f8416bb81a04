"""Players and the widget in a real JupyterLab, with a real kernel."""

import pytest
from playwright.sync_api import expect

from tests.views.lab import running_notebook

CELLS = (
    "from tests.views import kernels\ntrace = kernels.double()\ntrace",
    "kernels.reverse()",
    "import ipywidgets\nwidget, echo = trace.widget(), ipywidgets.Label()\n"
    "widget.cursor = next(event.index for event in trace.events if event.name == 'Muls')\n"
    "widget.observe(lambda change: setattr(echo, 'value', f'Python saw {change.new}'), 'cursor')\n"
    "finish = ipywidgets.Button(description='Finish')\nfinish.on_click(lambda _: setattr(widget, 'cursor', -1))\n"
    "ipywidgets.VBox([widget, echo, finish])",
)


@pytest.fixture
def page(tab, tmp_path):
    tab.page.set_viewport_size({"width": 1400, "height": 3600})
    with running_notebook(tab.page, CELLS, tmp_path):
        yield tab.page


def test_several_players_and_a_widget_share_a_notebook(page):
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
