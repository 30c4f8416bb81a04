"""One overrun has one size in the caption, the badge and the finding."""

import pytest

from tests.kernels import trace_body, ub
from vizkit import asc
from vizkit.views.scene import build_scene


def tail(x, y):
    asc.data_copy(ub(0, 16), x[56:], 16)


def wholly_beyond(x, y):
    asc.data_copy(y[80:], ub(0, 8), 8)


def with_gaps(x, y):
    asc.data_copy(ub(0, 24), x[56:], asc.DataCopyParams(3, 1, 2, 0))


def padded(x, y):
    asc.data_copy_pad(ub(0, 8), x[62:], asc.DataCopyExtParams(1, 12, 0, 0), asc.DataCopyPadExtParams())


def before(x, y):
    asc.data_copy(ub(0, 8), x[-24:], 8)


def both_ends(x, y):
    asc.data_copy(ub(0, 88), x[-8:], 88)


def scalar(x, y):
    y.set_value(70, 1.0)


def slot_with_gaps(x, y):
    asc.data_copy(ub(0, 8), x, asc.DataCopyParams(2, 1, 0, 2))


def both_ends_of_a_slot(x, y):
    asc.duplicate(ub(256, 8)[-8:], 1.0, 32)


def two_operands(x, y):
    source = ub(0, 16)
    asc.add(ub(512, 16), source[8:], source[16:], 16)


@pytest.mark.parametrize(
    ("body", "size"),
    [
        (tail, "8 elements (32 B) past the end"),
        (wholly_beyond, "8 elements (32 B) past the end"),
        (with_gaps, "16 elements (64 B) past the end"),
        (padded, "1 element (4 B) past the end"),
        (before, "8 elements (32 B) before the start"),
        (both_ends, "8 elements (32 B) before the start and 16 elements (64 B) past the end"),
        (scalar, "1 element (4 B) past the end"),
        (slot_with_gaps, "up to 96 B past the end"),
        (both_ends_of_a_slot, "up to 32 B before the start and up to 64 B past the end"),
        (two_operands, "up to 64 B past the end"),
    ],
)
def test_caption_badge_and_finding_agree(body, size):
    scene = build_scene(trace_body(body).recording).sections
    [finding] = [each for each in scene["findings"]["list"] if each["code"] in ("gm-out-of-bounds", "buffer-overrun")]
    [(_, caption)], [(_, _, badge)] = scene["steps"]["faults"], scene["steps"]["overruns"]
    assert badge == size
    assert f"s {size} of " in caption
    assert f"s {size} of " in finding["headline"]
