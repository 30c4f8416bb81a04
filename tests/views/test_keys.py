"""Where the player opens, and its keys, in a real browser."""

from playwright.sync_api import expect

from tests.views import kernels
from tests.views.conftest import PLAYER
from vizkit.views.display import Player, html_page

# Keys that reach the page around the player unharmed.
LISTEN = """() => {
  window.passed = [];
  document.addEventListener("keydown", (event) => event.defaultPrevented || passed.push(event.key));
}"""


def test_a_sound_run_waits_before_its_first_event_and_takes_keys_at_once(show):
    trace = kernels.reverse()
    page = show(trace)
    status = page.get_by_role("status")
    expect(status).to_contain_text("Before the first event")
    assert page.evaluate(f"{PLAYER}.cursor.shown") == -1
    for key, text in [
        ("ArrowRight", "reads 5 from x[0]"),
        ("ArrowLeft", "Before the first event"),
        ("ArrowLeft", "Before the first event"),
        ("End", "writes"),
        ("Home", "Before the first event"),
    ]:
        page.keyboard.press(key)
        expect(status).to_contain_text(text)


def test_the_first_play_shows_the_first_load_in_flight(show):
    trace = kernels.double()
    page = show(trace)
    load = next(event.index for event in trace.events if event.kind == "copy_in")
    page.evaluate(f"""() => {{
      const {{cursor}} = {PLAYER};
      cursor.listeners.add(() => {{
        if (cursor.step === {load} && cursor.flight < 0.5) window.seen = true;
      }});
    }}""")
    page.keyboard.press("Space")
    page.wait_for_function("window.seen")


def test_a_block_opens_before_its_own_first_event(show):
    trace = kernels.double()
    page = show(trace, block=1)
    expect(page.get_by_role("status")).to_contain_text("Before core 1's first event")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("slider")).to_have_value(str(next(each.index for each in trace.events if each.block == 1)))


def test_autoplay_spares_an_error_and_a_reader_who_wants_less_motion(show):
    sound, faulty = (Player(make().recording).page(autoplay=True) for make in (kernels.double, kernels.overrun))
    direction = f"{PLAYER}.cursor.direction"
    assert show(sound).evaluate(direction) == 1
    page = show(faulty)
    assert page.evaluate(direction) == 0
    page.emulate_media(reduced_motion="reduce")
    calm = show(sound).evaluate(direction)
    page.emulate_media(reduced_motion="no-preference")
    assert calm == 0


def test_a_player_inside_a_page_keeps_only_its_own_keys_and_only_with_focus(show):
    page = show(html_page("Notes", Player(kernels.double().recording).fragment() + '<p style="height: 3000px">'))
    page.evaluate(LISTEN)
    page.keyboard.press("t")
    page.get_by_role("status").click()
    for key in ["ArrowDown", "Space", "Space", "End", "Escape", "x", "Enter", "Control+c", "Shift+ArrowLeft"]:
        page.keyboard.press(key)
    assert page.evaluate("passed") == ["t", "x", "Enter", "Control", "c", "Shift", "ArrowLeft"]
    assert page.evaluate(f"[{PLAYER}.cursor.stride, {PLAYER}.cursor.speed, scrollY]") == ["event", 0.5, 0]


def test_menus_hand_focus_back_and_the_keys_are_listed(show):
    page = show(kernels.double())
    speed, player = page.get_by_label("Speed"), page.locator(".player")
    speed.focus()
    page.keyboard.press("ArrowDown")
    expect(speed).to_have_value("2")
    expect(speed).to_be_focused()
    expect(speed).to_have_css("outline-style", "solid")
    speed.select_option("0.5")
    expect(player).to_be_focused()

    keys = page.get_by_role("dialog", name="Keys")
    page.keyboard.press("Shift+?")
    for text in ["Play or pause", "On the tabs"]:
        expect(keys).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(keys).to_be_hidden()
    page.get_by_role("button", name="Keys").click()
    expect(keys).to_be_visible()
