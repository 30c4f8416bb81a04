"""Requests for the sample operators' hosts."""

import functools

from tests.folders import ADD_BIAS, SAMPLES
from vizkit.cpp.folders.host import Host
from vizkit.cpp.folders.operator_folder import OperatorFolder
from vizkit.cpp.folders.requests import HostTensor, TileRequest
from vizkit.machine.chips import PRESETS

REPORTER = SAMPLES / "reporter"
REPORTER_TILER = REPORTER / "op_host/reporter.cpp"
CHIP = PRESETS["Ascend910B3"]
TO_INFER = HostTensor(None, "float32")


@functools.cache
def host_of(folder, name=None, seconds=5.0):
    return Host(OperatorFolder(folder, name).host().program, seconds)


def floats(*shape):
    return HostTensor(shape, "float32")


def add_bias_request(length=100, bias=(), fault="none"):
    attributes = (("float", 0.5), ("string", fault))
    return TileRequest("AddBias", CHIP, ((floats(length),), bias), ((TO_INFER,),), attributes)


def add_bias(*arguments, seconds=5.0, **named):
    return host_of(ADD_BIAS, None, seconds).tile(add_bias_request(*arguments, **named))


def reporter_request(act="none", chip=CHIP, extra=(), values=None, y=HostTensor((1,), "float32")):  # noqa: B008
    parts = (HostTensor((20,), "int32"), HostTensor((3,), "int32", values=values))
    attributes = (("string", act), ("list_list_int", [[1], [2, 2**40]]), ("float", 1e-6))
    return TileRequest(
        "Reporter", chip, ((floats(5),), extra, parts), ((y,),), attributes, False, ("x", "extra", "parts")
    )


def report(*arguments, seconds=5.0, **named):
    return host_of(REPORTER, None, seconds).tile(reporter_request(*arguments, **named))


def values_of(result):
    return {field.name: field.value for field in result.fields}
