"""What stands in for the headers that a repository's operators share, once a folder is copied out of it."""

from vizkit.cpp.building.host_headers import host_stand_in

_STAND_INS = {
    "op_host/tiling_util.h": "tiling_util.h",
    "op_host/tiling_base.h": "templates.h",
    "op_host/tiling_templates_registry.h": "templates.h",
    "op_host/math_tiling_templates_registry.h": "templates.h",
    "error_util.h": "errors.h",
    "err/ops_err.h": "errors.h",
}


def stand_in_outside_repository(name: str) -> str | None:
    return f'#include "library/repositories/{_STAND_INS[name]}"\n' if name in _STAND_INS else host_stand_in(name)
