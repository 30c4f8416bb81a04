"""pyasc's asc.runtime.config."""

from enum import Enum

from vizkit.asc import launcher
from vizkit.errors import InputError

_PARTS = "B1 B2 B2C B3 B4 B4-1 _9362 _9372 _9381 _9382 _9391 _9392"
_KERNEL_TYPES = "AIV_ONLY AIC_ONLY MIX_AIV_HARD_SYNC MIX_AIC_HARD_SYNC MIX_AIV_1_0 MIX_AIC_1_0 MIX_AIC_1_1 MIX_AIC_1_2"

Platform = Enum("Platform", {f"Ascend910{part}".replace("-", "_"): f"Ascend910{part}" for part in _PARTS.split()})  # type: ignore[misc]
KernelType = Enum("KernelType", _KERNEL_TYPES, start=0)  # type: ignore[misc]


class Backend(Enum):
    Model = "Model"
    NPU = "NPU"


def set_platform(
    backend: Backend | str, soc_version: Platform | str | None = None, device_id: int | None = None, check: bool = True
) -> None:
    """The later launches run on this chip, unless the command line names one."""
    if Backend(backend) is Backend.NPU:
        raise InputError("The script asks for the NPU backend, and vizkit has no NPU. Give it Backend.Model.")
    if launcher.current is not None:  # a kernel that is run alone has its chip from whoever runs it
        launcher.current.platform = None if soc_version is None else Platform(soc_version).value
