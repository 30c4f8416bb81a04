"""The .vkt file: a zip archive of one JSON header and raw little-endian arrays. See docs/trace-format.md."""

import json
import os
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from vizkit.errors import InputError
from vizkit.inputs.limits import FEWER_BLOCKS, FILE_BYTES
from vizkit.isa import build
from vizkit.machine.chips import Chip
from vizkit.machine.families import machine_of
from vizkit.trace import columns, format_1
from vizkit.trace.consistency import check_consistent
from vizkit.trace.recording import Recording
from vizkit.trace.stored_tensors import load_tensor, store_tensor
from vizkit.trace.tables import Buffer, Fault, Source, Tiling

FORMAT_VERSION = 2
_HEADER = "trace.json"
_PLAIN = ("title", "block_dim", "auto_sync", "operator", "arguments", "files", "labels", "groups")
_TUPLES = ("blocks", "notes", "stopped")
_COLUMNS: dict[str, Any] = {
    "columns": columns.EventColumns,
    "operands": columns.OperandColumns,
    "runs": columns.RunColumns,
    "hits": columns.HitColumns,
    "links": columns.LinkColumns,
    "joins": columns.JoinColumns,
    "taints": columns.TaintColumns,
    "overhangs": columns.OverhangColumns,
}


def write_vkt(recording: Recording, file: BinaryIO, *, compress: bool = True) -> None:
    with zipfile.ZipFile(
        file, "w", zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED, compresslevel=1
    ) as archive:

        def store(name: str, pieces: Sequence[np.ndarray]) -> None:
            stored = sum(member.file_size for member in archive.infolist())  # what could not be opened is not saved
            stored += sum(piece.nbytes for piece in pieces)
            FILE_BYTES.admit(stored, "Unpacked, this trace takes at least", FEWER_BLOCKS)
            with archive.open(name, "w", force_zip64=True) as member:
                for piece in pieces:
                    member.write(np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data)

        tensors = [store_tensor(recording, row, store) for row in range(len(recording.tensors))]
        store(_HEADER, [np.frombuffer(json.dumps(_header(recording, tensors)).encode(), np.uint8)])
        for table in _COLUMNS:
            for field, column in getattr(recording, table)._asdict().items():
                store(f"{table}/{field}", [column])


def _header(recording: Recording, tensors: list[dict[str, Any]]) -> dict[str, Any]:
    tiling = recording.tiling
    return {
        "format": "vizkit-trace",
        "version": FORMAT_VERSION,
        **{name: getattr(recording, name) for name in (*_PLAIN, *_TUPLES)},
        "family": recording.family,
        "chip": asdict(recording.chip),
        "tiling": tiling and {"key": tiling.key, "block_dim": tiling.block_dim, "fields": dict(tiling.fields)},
        "tensors": tensors,
        "buffers": {field: [getattr(buffer, field) for buffer in recording.buffers] for field in Buffer._fields},
        "forms": [form.call for form in recording.forms],
        "sources": recording.sources,
        "faults": [asdict(fault) for fault in recording.faults],
    }


def read_vkt(path: str | os.PathLike[str]) -> Recording:
    """The whole trace or an InputError. Nothing in the file is run, and stored outputs are not recomputed."""
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    limit = FILE_BYTES.value
    try:
        with file, zipfile.ZipFile(file) as archive:
            if (nbytes := sum(member.file_size for member in archive.infolist())) <= limit:
                header = json.loads(archive.read(_HEADER))
                version = header["version"]
                if version <= FORMAT_VERSION:
                    return _recording(header, archive)
    except MemoryError:
        raise
    except Exception as error:  # damage can surface anywhere, as any kind of error
        raise InputError(
            f"{path} is not a whole .vkt trace: it is cut off, damaged or another kind of file ({error}). "
            'Save it again with trace.save("run.vkt").'
        ) from None
    FILE_BYTES.admit(nbytes, f"Unpacked, {path} takes")
    raise InputError(
        f"{path} has trace format {version}, and this vizkit reads up to {FORMAT_VERSION}. Use a newer vizkit."
    )


def _recording(header: dict[str, Any], archive: zipfile.ZipFile) -> Recording:
    def array(name: str, dtype: Any) -> np.ndarray:
        return np.frombuffer(archive.read(name), dtype)

    partial = len(header["blocks"]) < header["block_dim"]
    loaded = [load_tensor(entry, row, array, partial) for row, entry in enumerate(header["tensors"])]
    tensors = {tensor.name: tensor for tensor, _ in loaded}
    expected = {tensor.name: wanted for tensor, wanted in loaded if wanted is not None}

    fields: dict[str, Any] = {name: header[name] for name in _PLAIN} | {name: tuple(header[name]) for name in _TUPLES}
    chip = Chip(**header["chip"])
    machine = machine_of(header["family"], chip.ub_bytes)
    forms = [build(_frozen(call), machine) for call in header["forms"]]
    if header["version"] == 1:
        array = format_1.with_new_columns(array, forms)
    for table, kind in _COLUMNS.items():
        fields[table] = kind(*(array(f"{table}/{name}", dtype) for name, dtype in columns.column_types(kind).items()))
    recording = Recording(
        **fields,
        chip=chip,
        machine=machine,
        tiling=header["tiling"] and Tiling(**header["tiling"]),
        tensors=tensors,
        buffers=[Buffer(*row) for row in zip(*(header["buffers"][field] for field in Buffer._fields), strict=True)],
        forms=forms,
        sources=[Source(*source) for source in header["sources"]],
        faults=[Fault(**fault | {"related": tuple(fault["related"])}) for fault in header["faults"]],
        expectations=expected.copy,
    )
    check_consistent(recording)
    return recording


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
