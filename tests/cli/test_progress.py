from tests.terminal import interrupt_when_shown


def test_a_long_run_shows_a_bar_and_stops_cleanly_on_ctrl_c(tmp_path):
    status, shown = interrupt_when_shown(
        "Tracing segsum", "run", "segsum", "x=1x80x8x256:fp16", "-o", tmp_path / "a.vkt"
    )
    assert status == 130
    assert "Traceback" not in shown
    assert list(tmp_path.iterdir()) == []
