"""Tiling structs, declared as pyasc declares them."""

import copy
from typing import Any, ClassVar

from vizkit.errors import InputError, nearest
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.machine import dtypes


class Field:
    """A number of one dtype. `name` and `enum` only matter to generated C++."""

    def __init__(self, dtype: dtypes.DType, default: Any = None, name: str | None = None, enum: str | None = None):
        self.dtype, self.default = parse_dtype(dtype), default

    def hold(self, value: Any) -> Any:
        return self.dtype.from_bits(self.dtype.to_bits(value))


class StructField:
    """A struct inside a struct."""

    def __init__(self, struct_cls: type["Struct"], default: Any = None, name: str | None = None) -> None:
        self.default = struct_cls() if default is None else default

    def hold(self, value: Any) -> Any:
        return copy.deepcopy(value)


class Struct:
    """Subclass it with a Field for each member. A value wraps or rounds to its field's dtype, as in C++."""

    struct_fields: ClassVar[dict[str, Field | StructField]] = {}

    def __init_subclass__(cls, pack: int = 8) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Field | StructField)}
        cls.struct_fields = cls.struct_fields | own

    def __init__(self, **fields: Any) -> None:
        defaults = {name: field.default for name, field in self.struct_fields.items()}
        for name, value in (defaults | fields).items():
            if value is not None:
                setattr(self, name, value)
        if missing := [name for name in defaults if name not in vars(self)]:
            raise InputError(f"{type(self).__name__} needs a value for {', '.join(missing)}.")

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.struct_fields:
            raise InputError(f"{type(self).__name__} has no field {name!r}. {nearest(name, self.struct_fields)}")
        super().__setattr__(name, self.struct_fields[name].hold(value))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
