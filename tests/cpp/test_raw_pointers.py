"""Raw __gm__ and __ubuf__ pointers and __gm__ tables are scalar accesses, with the checks that GetValue gets."""

import numpy as np
import pytest

import vizkit
from tests.cpp.sources import KERNELS
from vizkit import asc

X, H = np.arange(8, dtype=np.float32) + 0.25, np.arange(8, dtype=np.float16)
N = np.array([5, 3, 7, 1, 0, 2, 6, 4], np.int32)
SOURCE = KERNELS / "raw_pointers.cpp"


@pytest.fixture(scope="module")
def launch():
    kernel = vizkit.compile_kernel(SOURCE)

    def launch(way, x=X, **options):
        arguments = {"x": x, "h": H, "n": N, "y": np.ones_like(X), "g": np.ones_like(H), "way": way}
        return vizkit.launch(kernel, arguments, **options)

    return launch


def text_at(source):
    return SOURCE.read_text().split("\n")[source.line - 1].strip()


def test_gm_pointers_are_recorded_at_their_lines_with_provenance(launch, capsys):
    trace = launch(0)
    assert capsys.readouterr().out == "once\n"
    np.testing.assert_array_equal(trace.outputs["y"], X[N])
    np.testing.assert_array_equal(trace.outputs["g"], 2 * H[::-1])
    hits = trace.events[-1].hits
    assert [(hit.name, hit.buffer, hit.offset, hit.value) for hit in hits[:3]] == [
        ("GetValue", "n", 0, 5),
        ("GetValue", "x", 20, 5.25),
        ("SetValue", "y", 0, 5.25),
    ]
    assert len(hits) == 8 * 5
    assert all("y[i] = x[n[i]]" in text_at(hit.source) for hit in hits[:24])
    assert all("g[i] = Twice" in text_at(hit.source) for hit in hits[24:])
    assert "x[5]" in str(trace.why("y", 0))
    assert vizkit.check(trace) == []


def test_ub_pointers_and_tables(launch):
    trace = launch(1, auto_sync=False)
    np.testing.assert_array_equal(trace.outputs["y"], X + np.arange(8) ** 2)
    hits = {(hit.name, hit.buffer) for event in trace.events for hit in event.hits}
    assert hits == {("GetValue", "SQUARES"), ("GetValue", "held"), ("SetValue", "held")}
    assert vizkit.check(trace) == []


def test_structs_bit_fields_and_memcpy(launch):
    trace = launch(2)
    n = trace.outputs["n"]
    assert [*n[:6], n[6] & 0xFF, n[7]] == [3, 5, 3, 5, 8, 9, ord("b"), 0x75]
    np.testing.assert_array_equal(trace.outputs["y"], [0, *X[:3], 0, 0, 0, 0])
    assert vizkit.check(trace) == []


def test_more_pages_than_are_kept_mapped(launch):
    x = np.full((1000, 1024), 0.5, np.float32)
    x[::3, 0] = 1
    assert launch(12, x).outputs["n"][0] == N[0] + 334


@pytest.mark.parametrize(
    ("way", "options", "code", "line"),
    [
        (3, {}, "gm-out-of-bounds", "y[8] = 1;"),
        (4, {}, "undefined-data", "n[0] = *(__ubuf__ int32_t*)"),
        (5, {}, "buffer-overrun", "[8] = 1;"),
        (6, {"auto_sync": False}, "pipe-race", "n[0] = *(__ubuf__ float*)"),
        (7, {"block_dim": 2}, "cross-core-race", "n[0] = GetBlockIdx();"),
        (8, {}, "gm-out-of-bounds", "SQUARES[way]"),
        (9, {}, "undefined-data", "n[0] = unset;"),
    ],
)
def test_faults_are_found_at_their_lines(launch, way, options, code, line):
    finding = vizkit.check(launch(way, **options))[0]
    assert finding.code == code
    assert line in finding.message


def test_a_use_that_cannot_be_followed_is_refused(launch):
    with pytest.raises(vizkit.InputError, match="does not model the use of a raw pointer"):
        launch(10)


def handing_over(n: asc.GlobalAddress):
    if asc.get_block_idx() == 1:
        asc.write_gm_by_pass_dcache(n + 1, 42)
        asc.write_gm_by_pass_dcache(n, 1000)
        return
    while asc.read_gm_by_pass_dcache(n) != 1000:
        pass
    asc.write_gm_by_pass_dcache(n + 2, asc.read_gm_by_pass_dcache(n + 1))


def test_blocks_share_a_line_and_poll_past_the_cache_in_both_languages(launch):
    for trace in (launch(11, block_dim=2), vizkit.launch(handing_over, {"n": N}, block_dim=2)):
        assert trace.outputs["n"][:3].tolist() == [1000, 42, 42]
        assert vizkit.check(trace) == []
        last = trace.events[-1]
        assert (last.name, last.hits[0].name, last.writes[0].offset) == ("WriteGmByPassDCache",) * 2 + (8,)
        assert "n+4 = 42" in str(trace.why("n", 2))


def test_only_integers_pass_the_cache():
    with pytest.raises(vizkit.InputError, match="does not take float32"):
        vizkit.launch(handing_over, {"n": X})
