"""What the options of pyasc's `jit` mean for a simulation."""

from collections.abc import Mapping
from typing import Any

from vizkit.errors import InputError, nearest

_MODELLED = ("auto_sync", "insert_sync", "kernel_type", "bisheng_options")
# These steer the build, its diagnostics, the cube unit or a launch that vizkit.launch replaces.
_WITHOUT_EFFECT = (
    *("debug", "strip_loc", "verify_sync", "print_ir_before_all", "run_passes", "opt_level", "auto_sync_log"),
    *("always_compile", "matmul_cube_only", "capture_exceptions", "ir_multithreading", "core_num", "stream"),
)
OPTIONS = (*_MODELLED, *_WITHOUT_EFFECT)
_VECTOR_KERNEL_TYPES = ("AIV_ONLY", "MIX_AIV_HARD_SYNC", "MIX_AIV_1_0")


def check_names(options: Mapping[str, Any]) -> None:
    for name in options:
        if name not in OPTIONS:
            raise InputError(f"asc.jit has no option {name!r}. {nearest(name, OPTIONS)}")


def refuse_unmodelled(kernel: str, options: Mapping[str, Any]) -> None:
    if options.get("insert_sync"):
        raise InputError(
            f"{kernel} has insert_sync=True, with which pyasc replaces a kernel's synchronisation by its own. That is "
            "not modelled: leave the option out, and use queues or flags."
        )
    kernel_type = options.get("kernel_type")
    if kernel_type is not None and (name := getattr(kernel_type, "name", kernel_type)) not in _VECTOR_KERNEL_TYPES:
        raise InputError(
            f"{kernel} has the kernel_type {name}, which is not modelled. Only vector cores are simulated, so it must "
            f"be one of {', '.join(_VECTOR_KERNEL_TYPES)}."
        )
    if "auto-sync" in str(options.get("bisheng_options")):
        raise InputError(f"{kernel} sets auto-sync in bisheng_options, which are not read. Use jit's auto_sync option.")
