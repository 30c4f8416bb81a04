"""What a folder's host decided, with all that a launch needs of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from vizkit.cpp.folders.definitions import Definition, TensorDefinition
from vizkit.cpp.folders.host import Host
from vizkit.cpp.folders.requests import TileRequest
from vizkit.cpp.folders.results import TileResult
from vizkit.cpp.reflection.types import Struct
from vizkit.inputs.samples import Contents
from vizkit.inputs.tensor_specs import Empty, TensorSpec
from vizkit.launching.tilings import Tiled
from vizkit.machine.chips import Chip


@dataclass(frozen=True)
class Slot:
    """One input or output of the definition, as this call fills it."""

    definition: TensorDefinition
    specs: Mapping[str, TensorSpec]  # by the names of a list's members. An absent tensor has none.
    dtype: str | None  # an absent tensor has one too, as the kernel is built for a whole column
    format: str
    in_place: bool = False

    @property
    def name(self) -> str:
        return self.definition.name

    def argument(self, tensors: Mapping[str, Contents]) -> Any:
        """What the kernel gets: None, one tensor or a list. One that holds no data is Empty."""
        members = [tensors.get(name) or Empty(spec) for name, spec in self.specs.items()]
        if not members:
            return None
        return members if self.definition.kind == "dynamic" else members[0]


@dataclass(frozen=True, kw_only=True)
class FolderTiled(Tiled):
    """`data` changes with a caller's overrides, as the key, blocks and fields do. `result` stays the tiler's own."""

    data: bytes
    struct: Struct | None
    request: TileRequest
    result: TileResult
    host: Host
    chip: Chip
    definition: Definition
    input_slots: tuple[Slot, ...]
    output_slots: tuple[Slot, ...]
