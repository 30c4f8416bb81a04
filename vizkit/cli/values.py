"""Tensors and attributes, given on the command line as NAME=VALUE."""

import contextlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from vizkit.hardware.dtypes import dtype
from vizkit.hardware.errors import InputError, nearest
from vizkit.hardware.tensors import TensorSpec, empty
from vizkit.hardware.typed import parse_shape, plain_text
from vizkit.ops.operator import Operator

_TENSOR_FORMS = "SHAPE:DTYPE (such as 8x2048:fp16), FILE.npy, FILE.bin:SHAPE:DTYPE or out:SHAPE:DTYPE"
# The last two fields. A file's name may hold any colon, and a dtype's may hold double ones (ge::DT_FLOAT).
_TENSOR = re.compile(r"(?:(?P<source>.+?):)??(?P<shape>[^:]*):(?P<dtype>(?:[^:]|(?<=\w)::)*)", re.DOTALL)


def read_values(words: Sequence[str] | None) -> dict[str, Any]:
    """Each word's name, with its tensor, number, truth value or text."""
    values = {}
    for word in words or ():
        name, equals, text = word.partition("=")
        if not equals or not name.isidentifier():
            raise InputError(f"{word!r} is not NAME=VALUE, such as x=8x2048:fp16; quote a value that holds spaces")
        if name in values:
            raise InputError(f"{name} is given twice; quote a shape in braces, or the shell splits it up")
        try:
            values[name] = _read_value(text.strip())
        except InputError as error:
            raise InputError(f"{word}: {error}") from error
    return values


def read_operator_values(operator: Operator, words: Sequence[str] | None) -> dict[str, Any]:
    """As `read_values`, for names that the operator takes."""
    values = read_values(words)
    tensors = (*operator.tensors, *operator.optional_tensors)
    known = [*tensors, *operator.attributes]
    for name, value in values.items():
        if name not in known:
            raise InputError(f"{operator.name} takes nothing named {name!r}. {nearest(name, known)}")
        if name in tensors and isinstance(value, str):
            raise InputError(f"{name}={value} is not a tensor; write {_TENSOR_FORMS}")
    return values


def read_indices(text: str | None) -> list[int] | None:
    """A list such as `0,1,-1`."""
    if text is None:
        return None
    try:
        return [int(word) for word in re.split(r"[,\s]+", plain_text(text).strip("[]() ,"))]
    except ValueError:
        raise InputError(f"cannot read {text!r} as a list of blocks; write it like 0,1,-1") from None


def _read_value(text: str) -> Any:
    suffix = Path(text).suffix.lower()
    if suffix == ".npy":
        return _read_npy(Path(text).expanduser())
    if suffix in (".pt", ".pth"):
        raise InputError("this is a pickle, which is never loaded; save the tensor with numpy.save or ndarray.tofile")
    if suffix == ".bin":
        raise InputError(f"a raw file has no header, so add its shape and dtype, like {text}:8x2048:fp16")
    if ":" not in text:
        return _read_scalar(text)

    fields = _TENSOR.fullmatch(text)
    assert fields is not None  # any text with a colon has two last fields
    if fields["source"] is None and re.fullmatch(r"out|.*\.bin", fields["shape"]):
        raise InputError(f"give both a shape and a dtype, like {fields['shape']}:8x2048:fp16")
    if fields["source"] and fields["source"].lower().endswith(".npy"):
        raise InputError(f"a .npy file holds its own shape and dtype, so give only {fields['source']}")
    spec = TensorSpec(parse_shape(fields["shape"]), dtype(fields["dtype"]))
    if fields["source"] is None:
        return spec
    if fields["source"] == "out":
        return empty(spec.shape, spec.dtype)
    return _read_raw(Path(fields["source"]).expanduser(), spec)


def _read_scalar(text: str) -> bool | int | float | str:
    if not text:
        raise InputError("the value is missing")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with contextlib.suppress(ValueError):
        return int(text, 16 if "0x" in text.lower() else 10)
    with contextlib.suppress(ValueError):
        return float(text)
    return text


def _read_npy(path: Path) -> np.ndarray:
    # Mapped, not read: planning needs only the header.
    try:
        return np.asarray(np.lib.format.open_memmap(path, mode="r"))
    except ValueError as error:
        raise InputError(f"this is not a whole .npy file of numbers ({error})") from error


def _read_raw(path: Path, spec: TensorSpec) -> np.ndarray:
    found = path.stat().st_size
    if found != spec.nbytes:
        fits_another_dtype = found in (spec.size * itemsize for itemsize in (1, 2, 4, 8)) and found > 0
        hint = f"that shape would fit a {8 * found // spec.size}-bit dtype" if fits_another_dtype else "check the shape"
        raise InputError(f"the file has {found:,} B, but {spec} takes {spec.nbytes:,} B; {hint}")
    return np.fromfile(path, spec.dtype.numpy).reshape(spec.stored_shape)
