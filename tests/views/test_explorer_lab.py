"""The explorer in a real JupyterLab, with a real kernel."""

from playwright.sync_api import expect

from tests.views.lab import running_notebook

CELL = "import vizkit\nvizkit.explore('segsum', x='1x12x8:fp32', cores=4)"


def test_moving_a_control_changes_the_chart(tab, tmp_path):
    page = tab.page
    page.set_viewport_size({"width": 1400, "height": 2000})
    with running_notebook(page, [CELL], tmp_path):
        card = page.locator(".vk-explorer")
        chart = card.locator(".js-plotly-plot")
        shares = chart.locator(".subplot.xy .bars .point")
        expect(shares).to_have_count(4, timeout=60_000)
        expect(shares.last).to_be_in_viewport(ratio=0.9)  # so neither hidden nor clipped

        card.locator(".widget-slider", has_text="cores").get_by_role("slider").press("ArrowLeft")
        expect(shares).to_have_count(3, timeout=20_000)
        expect(chart).to_contain_text("3 blocks, 0 idle cores")
        expect(shares.last).to_be_in_viewport(ratio=0.9)

        shape = card.get_by_label("x", exact=True)
        shape.fill("8")
        shape.press("Enter")
        expect(card.get_by_role("alert")).to_contain_text("3 or 4 dimensions", timeout=20_000)
        expect(chart).to_have_count(0)

        shape.fill("1,2,4")
        shape.press("Enter")
        expect(shares).to_have_count(2, timeout=20_000)
        expect(shape).to_have_value("1x2x4")
        card.get_by_role("button", name="Trace block 0").click()
        expect(page.locator(".player").get_by_role("status")).to_contain_text("first event", timeout=30_000)
