"""The macros by which the vendor's build tells a kernel each tensor's dtype and format."""

from vizkit.cpp.building.macros import in_cpp
from vizkit.cpp.folders.ge_types import DTYPES, FORMATS
from vizkit.machine import dtypes

# For a tensor that is absent, since the simulator holds none of these.
_OTHER_C_TYPES = {"float64": "double"}
FORMAT_NUMBERS = {f"FORMAT_{name}": str(number) for name, number in FORMATS.items()}


def tensor_macros(name: str, dtype: str, layout: str, in_place: bool) -> dict[str, str]:
    """An output in place has its input's name, so its macros end in _REF."""
    suffix = name.upper() + ("_REF" if in_place else "")
    c_type = "int4b_t" if dtype == "int4" else _OTHER_C_TYPES.get(dtype, dtype)
    return {
        f"DTYPE_{suffix}": in_cpp(dtypes.DTYPES[dtype]) if dtype in dtypes.DTYPES else c_type,
        f"ORIG_DTYPE_{suffix}": str(DTYPES[dtype]),
        f"FORMAT_{suffix}": str(FORMATS[layout]),
    }
