import pytest
from playwright.sync_api import expect

import vizkit
from tests.views import kernels
from vizkit.cli.commands.demo import demo
from vizkit.views.gallery import Entry, Group, write_gallery


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    demo(["segsum", "tgather"], folder)
    return (folder / "index.html").as_uri()


@pytest.fixture
def page(shared_tab, index):
    shared_tab.page.set_viewport_size({"width": 1366, "height": 650})
    shared_tab.page.emulate_media(color_scheme="light", reduced_motion="no-preference")
    shared_tab.page.goto(index)
    yield shared_tab.page
    shared_tab.assert_clean()


def brightness(locator, name):
    color = locator.evaluate(f"element => getComputedStyle(element).{name}")
    return sum(map(int, color.removeprefix("rgb(").removesuffix(")").split(","))) / 3


def test_the_easiest_operator_comes_first_and_says_what_it_does(page):
    expect(page.locator("h2")).to_have_text(["tgather", "segsum"])
    expect(page.locator("h2 + p").first).to_contain_text("Picks elements")


def test_a_poster_holds_the_values_of_its_own_run(page):
    # The example's x is 0, -0.1, -0.2, -0.3, so its last row is exp(-0.6), exp(-0.5), exp(-0.3) and 1.
    values = page.locator("#segsum-triangle svg text").all_text_contents()
    assert {"0.549", "0.607", "0.741"} <= set(values)


def test_only_an_example_with_an_upstream_fault_says_so(page):
    expect(page.locator("#segsum-ragged-float16")).to_contain_text("Upstream fault. A load reads past the end of x")
    expect(page.locator("#segsum-ragged-float16")).to_contain_text("1 warning")
    expect(page.locator("#segsum-triangle")).not_to_contain_text("fault")


def test_cards_and_posters_follow_dark_mode(page):
    card, value = page.locator(".card").first, page.locator("svg .value").first
    assert brightness(card, "backgroundColor") > 200 > 60 > brightness(value, "fill")
    page.emulate_media(color_scheme="dark")
    assert brightness(value, "fill") > 200 > 60 > brightness(card, "backgroundColor")


def test_a_page_fits_plays_by_itself_and_leads_back_to_its_card(page):
    page.locator("#segsum-square-tiles").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator(".player")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollHeight") == 650
    page.get_by_role("link", name="All examples").click()
    page.wait_for_url("**/index.html#*")
    expect(page.locator("#segsum-square-tiles")).to_be_in_viewport()


def test_a_page_waits_if_motion_is_reduced(page):
    page.emulate_media(reduced_motion="reduce")
    page.locator("#segsum-square-tiles").click()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


def test_entries_of_one_name_get_a_page_each_and_names_stay_text(page, tmp_path):
    traces = [kernels.double(), kernels.reverse()]
    entries = [Entry(kernels.MARKUP, kernels.MARKUP, "fine", each.recording, kernels.MARKUP) for each in traces]
    index = write_gallery(tmp_path / "new", [Group("..", kernels.MARKUP, entries)])
    assert len(list(index.parent.iterdir())) == 3
    page.goto(index.as_uri())
    assert page.locator("img[src=x]").count() == 0
    page.get_by_role("link", name=kernels.MARKUP).last.click()
    expect(page.get_by_role("heading", name="reverse")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0


def test_a_saved_chart_follows_dark_mode(page, tmp_path):
    vizkit.sweep("segsum", x="1x1xT:fp32", over={"T": [4, 5]}, workers=1).save(tmp_path / "map.html")
    page.goto((tmp_path / "map.html").as_uri())
    title = page.locator(".gtitle tspan", has_text="Sweep of segsum").last
    assert brightness(title, "fill") < 60
    page.emulate_media(color_scheme="dark")
    assert brightness(title, "fill") > 200 > 60 > brightness(page.locator("body"), "backgroundColor")
    expect(page.locator(".main-svg").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
