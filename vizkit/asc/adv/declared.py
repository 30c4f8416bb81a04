"""The library's calls. `make generate` writes this from isa/library/: do not edit it."""

# fmt: off
# ruff: noqa
import dataclasses
import enum
from collections.abc import Sequence

import vizkit.asc.enums as enums
import vizkit.asc.families as families
import vizkit.asc.library_steps as steps
from vizkit.asc.tensors import LocalTensor, require_ub
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.machine.dtypes import DType

__all__ = [
]
