import contextlib
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vizkit
from tests.kernels import trace_scale
from vizkit.trace.files import atomic_write

SAVED = Path(__file__).parent / "saved"


def segsum():
    x = np.array([[[1, 2, 3, 4]]], np.float16) / -8
    return vizkit.run("segsum", x=x, chip=vizkit.Chip(cores=1, ub_bytes=2048))


def test_a_saved_trace_opens_whole(tmp_path):
    trace = segsum()
    trace.save(tmp_path / "run.vkt")
    loaded = vizkit.load(tmp_path / "run.vkt")
    assert list(loaded.events) == list(trace.events)
    assert (loaded.chip, loaded.ub_reserved, loaded.tiling.key) == (trace.chip, trace.ub_reserved, 1001)
    for part in ("inputs", "outputs", "expected", "defined"):
        np.testing.assert_equal(dict(getattr(loaded, part)), dict(getattr(trace, part)))
    np.testing.assert_array_equal(loaded.read_ub("lastQueue"), trace.read_ub("lastQueue"))


def test_a_file_of_format_1_still_opens():
    trace = vizkit.load(SAVED / "format-1.vkt")
    np.testing.assert_allclose(trace.outputs["y"][0, 0, 3], np.exp(np.array([9, 7, 4, 0]) / -8), rtol=1e-3)
    assert sum(event.kind == "copy_out" for event in trace.events) == 4
    assert trace.read_ub("lastQueue")[:4].tolist() == [-9 / 8, -7 / 8, -4 / 8, 0]


def test_a_saved_trace_names_no_folder_of_this_machine(tmp_path):
    trace_scale().save(tmp_path / "run.vkt")
    with zipfile.ZipFile(tmp_path / "run.vkt") as archive:
        assert str(Path(__file__).parent.parent) not in archive.read("trace.json").decode()


def test_jsonl_is_strict_json_with_the_events_fields(tmp_path):
    trace = segsum()
    trace.save(tmp_path / "run.jsonl")
    rows = [json.loads(line, parse_constant=pytest.fail) for line in (tmp_path / "run.jsonl").read_text().splitlines()]
    assert [row["name"] for row in rows] == [event.name for event in trace.events]
    store = [row for row in rows if row["kind"] == "copy_out"][2]
    assert (store["writes"][0]["offset"], store["labels"]["row"], store["source"]["file"]) == (
        16,
        2,
        "segsum/kernel.py",
    )


def rewritten(path, change):
    with zipfile.ZipFile(SAVED / "format-1.vkt") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return path


def test_a_newer_format_says_so(tmp_path):
    path = rewritten(tmp_path / "new.vkt", lambda name, data: data.replace(b'"version": 1', b'"version": 99'))
    with pytest.raises(vizkit.InputError, match=r"format 99.*newer vizkit"):
        vizkit.load(path)


@pytest.mark.parametrize("member", ["columns/form", "operands/buffer", "hits/source", "tensors/0/input"])
def test_tables_that_do_not_fit_are_refused(tmp_path, member):
    path = rewritten(tmp_path / "bad.vkt", lambda name, data: data[:-4] if name == member else data)
    with pytest.raises(vizkit.InputError, match="damaged"):
        vizkit.load(path)


@given(st.data())
@settings(max_examples=60)
def test_a_cut_or_flipped_file_never_half_loads(tmp_path_factory, data):
    whole, path = bytearray((SAVED / "format-1.vkt").read_bytes()), tmp_path_factory.getbasetemp() / "damaged.vkt"
    at = data.draw(st.integers(0, len(whole) - 1))
    path.write_bytes(whole[:at])
    with pytest.raises(vizkit.InputError, match="cut off"):
        vizkit.load(path)
    whole[at] ^= data.draw(st.integers(1, 255))
    path.write_bytes(whole)
    with contextlib.suppress(vizkit.InputError):  # some bytes of a zip, such as its dates, carry nothing
        assert list(vizkit.load(path).events) == list(vizkit.load(SAVED / "format-1.vkt").events)


def test_an_interrupted_save_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "run.vkt").write_bytes(b"old")
    with contextlib.suppress(KeyboardInterrupt), atomic_write(tmp_path / "run.vkt") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("run.vkt", b"old")]


def test_unknown_suffixes_and_missing_files_are_refused(tmp_path):
    with pytest.raises(vizkit.InputError, match=r"\.vkt"):
        segsum().save(tmp_path / "run.vk")
    with pytest.raises(vizkit.InputError, match="No such file"):
        vizkit.load(tmp_path / "absent.vkt")
