import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vizkit.errors import InputError
from vizkit.inputs.byte_text import parse_bytes
from vizkit.inputs.shape_text import parse_shape


@pytest.mark.parametrize(
    "typed",
    [
        *("[8, 2048]", "(8, 2048)", "{8, 2048}", "{{8, 2048}, {8, 2048}}", "((8, 2048),)", "torch.Size([8, 2048])"),
        *("8x2048", "8X2048", "8\u00d72048", "8*2048", "8 x 2048", "8 2048", "8,2048", "shape=(8, 2048)"),
        *(" '[8, 2048,]' ", '"8x2048",', "[8,\r\n 2048]", "\uff088\uff0c2048\uff09", "\u30108\uff0c2048\u3011"),
        [8, 2048],
        np.array([8, 2048]),
    ],
    ids=ascii,
)
def test_every_spelling_gives_the_same_shape(typed):
    shape = parse_shape(typed)
    assert shape == (8, 2048)
    assert {type(size) for size in shape} == {int}


@pytest.mark.parametrize(
    ("typed", "shape"),
    [("2048", (2048,)), (2048, (2048,)), ("(8,)", (8,)), ("[]", ()), ("()", ()), ((), ()), ("0x1x16", (0, 1, 16))],
)
def test_small_ranks_and_sizes(typed, shape):
    assert parse_shape(typed) == shape


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("[-1, 64]", "dynamic size -1"),
        ((8, -2), "dynamic size -2"),
        ("", "empty"),
        ("8xx4", "a size is missing"),
        ("8x2.5", "'2.5' is not a size"),
        ("1,024", "'024' is not a size"),
        ("[8, 4", "not a size"),
        ("{{128, 64}, {16, 128}}", "two different shapes"),
        ("((157, 3), (157, 3))", "several shapes"),
        ("__import__('os')", "not a size"),
        ((8, 2.0), "whole number"),
        ((True,), "whole number"),
        (None, "whole number"),
        ([1] * 33, "33 axes"),
        ("9" * 30, "64 bits"),
        pytest.param("1," * 5000, "characters long", id="long"),
    ],
)
def test_a_bad_shape_names_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_shape(typed)


@pytest.mark.parametrize(
    "typed",
    [
        *(196608, np.int64(196608), "196608", "196,608", "196_608", "196608 B", "196608 bytes", "0x30000"),
        *("192KB", "192 KiB", "192k", "192 * 1024", "192x1024", "2 * 96KB", "0.1875MB", "1572864 bits", " '192kb' "),
    ],
)
def test_every_spelling_gives_the_same_byte_count(typed):
    assert parse_bytes(typed) == 196608


@pytest.mark.parametrize("typed", ["", "KB", "-1", -1, 1.5, "12 bits", "1.5", "19,66", "2**10", "192 KB!", "0x30 KB"])
def test_a_bad_byte_count_is_refused(typed):
    with pytest.raises(InputError):
        parse_bytes(typed)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text() | st.text("0129x*,.-_ []{}()kbit"))
def test_any_text_gives_a_value_or_an_input_error(text):
    with contextlib.suppress(InputError):
        assert all(size >= 0 for size in parse_shape(text))
    with contextlib.suppress(InputError):
        assert parse_bytes(text) >= 0
