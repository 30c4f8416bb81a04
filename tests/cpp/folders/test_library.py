"""The toolkit's libraries answer as the vendor's do, at their edges too. One host serves every test."""

import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.cpp.folders.row_sizes import ROW_SIZES
from tests.cpp.folders.scratch_sizes import SCRATCH_SIZES
from vizkit.cpp.building.host_headers import hides_repositorys, host_stand_in
from vizkit.cpp.building.includes import find_includes
from vizkit.cpp.folders.failures import HostCrashError, HostRefusedError, UnmodelledHostCallError
from vizkit.cpp.folders.operator_folder import OperatorFolder
from vizkit.cpp.folders.requests import HostTensor, TileRequest
from vizkit.machine.chips import PRESETS

SAMPLE = Path(__file__).parent / "samples/library_user"
SOURCE = (SAMPLE / "op_host/library_user.cpp").read_text().splitlines()
CHIP = PRESETS["Ascend910B3"]

VALUES = {
    **SCRATCH_SIZES,
    **ROW_SIZES,
    "CeilDiv(7, 2)": 4,
    "CeilDiv(-7, 2)": -3,
    "CeilDiv(-7, -2)": 4,
    "CeilDiv(7, 0)": 7,
    "CeilDiv(UINT64_MAX, uint64_t(2))": 2**63,
    "FloorDiv(7, 0)": 7,
    "FloorDiv(-7, 2)": -3,
    "CeilAlign(33, 32)": 64,
    "CeilAlign(33, 0)": 0,
    "CeilAlign(INT32_MAX - 1, 32)": 2**31 - 1,
    "FloorAlign(33, 0)": 0,
    "own_ceil_div()": -1,
    "LastPow2(0) + LastPow2(1024) + LastPow2(31)": 1 + 1024 + 16,
    "IsFloatEqual(INFINITY, 1.0f)": 1,
    'MurmurHash("test", 4, 0)': 0xBA6BD213,  # MurmurHash3's published value
    "[] { SplitResult s; SplitIntoEqualByParts(9, 4, s); return s.splitCount * 10 + s.splitTailFactor; }()": 33,
    "[] { SplitResult s; SplitIntoEqualByFactor(5, 8, s); return s.splitFactor * 10 + s.splitTailFactor; }()": 5,
    "fp16_t(0.1f).val": np.float16(0.1).view(np.uint16),
    "fp16_t(2049).val": np.float16(2049).view(np.uint16),
    "fp16_t(1e-7).val": np.float16(1e-7).view(np.uint16),
    "fp16_t(-INFINITY).toFloat()": -65504,
    "fp16_t(uint16_t(0x7C00)).toFloat()": 65536,
    "fp16_t(2.5f).toInt32() * 10 + fp16_t(3.5f).toInt32()": 24,
    "(fp16_t(1.0f) / fp16_t(0.0f)).toFloat()": 65504,
    "bfloat16(257.0f)": 256,
    "bfloat16(0.0f) == -bfloat16(0.0f)": 0,
    "GetAivCoreNum(context)": 40,
    "GetUbSize(context)": 192 * 1024 - 256,
    "IsRegbaseSocVersion(context)": 0,
    "ToString(EnsureNotScalar(gert::Shape()))": "[1]",
    "ToString(ge::DT_BF16)": "DT_BFLOAT16",
    "ge::Shape().GetShapeSize()": 0,
    "[&] { gert::Shape s; GetConstIntToShape(context, 1, s); return ToString(s); }()": "[3, -4]",
    "[&] { int64_t value; return GetConstInt(context, 0, value); }()": 0,
    "steps(context, false)": "shapes platform declined",
    "steps(context, true)": "shapes platform own library workspace post 77",
    "Nesting().GetDataSize()": 8 + 16 * 4,
    "sizeof(::TCubeTiling)": 200,
    'nlohmann::json::parse("{}")["_pattern"].empty()': 1,
    'WRITING(memcpy_s(to, 8, "abc", 4))': "0 abc",
    'WRITING(memcpy_s(to, 2, "abc", 4))': "162 ",
    "WRITING(memcpy_s(to, 8, to + 1, 2))": "182 ",
    "WRITING(memset_s(to, 1, 'a', 2))": "162 ay",
    'WRITING(strcat_s(to, 8, "12345"))': "0 xy12345",
    'WRITING(strcat_s(to, 8, "123456"))': "162 ",
    'WRITING(snprintf_s(to, 8, 3, "%d", 12345))': "-1 123",
    'WRITING(sprintf_s(to, 4, "%d", 1234))': "-1 ",
}


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = shutil.copytree(SAMPLE, tmp_path_factory.mktemp("library") / SAMPLE.name)
    (folder / "op_host/expressions.h").write_text("".join(f"SHOW(({each}))\n" for each in VALUES))
    return OperatorFolder(folder).host()


def request(act="", shape=(1,), second=(3, -4), keep=False, type="LibraryUser", result=(1,)):
    second = np.asarray(second, np.int32)
    inputs = (HostTensor(shape, "float32"),), (HostTensor(second.shape, "int32", values=second),)
    return TileRequest(type, CHIP, inputs, ((HostTensor(result, "float32"),),), (("bool", keep), ("string", act)))


def inferred(host, **named):
    return host.infer(request(result=None, **named)).outputs[0][0].shape


def test_helpers_give_the_vendors_values(host):
    printed = host.tile(request("values")).printed.splitlines()
    assert dict(zip(VALUES, printed, strict=True)) == {each: str(value) for each, value in VALUES.items()}


def test_each_log_line_has_its_text_and_the_users_line(host, monkeypatch):
    monkeypatch.setenv("ASCEND_GLOBAL_LOG_LEVEL", "0")
    log = host.tile(request("logs")).log
    assert [(line.level, line.text) for line in log] == [
        ("debug", "only a subject"),
        ("warning", "90% full"),
        ("error", "x has rank 3, but should have 2"),
        ("error", "rate has the wrong value, 5%s: it is too high"),
        ("error", "input 1 has shape [4, 5], but should have [4]"),
        ("error", "once"),
        ("error", "only reported"),
        ("error", "its [own] 1"),
    ]
    first = SOURCE.index('        OP_LOGD("only a subject");') + 1
    assert [str(line.place) for line in log] == [f"library_user.cpp:{first + at}" for at in range(len(log))]


def test_a_debug_line_runs_only_at_its_log_level(host, monkeypatch):
    monkeypatch.delenv("ASCEND_GLOBAL_LOG_LEVEL", raising=False)
    assert host.tile(request("debug")).log == ()
    monkeypatch.setenv("ASCEND_GLOBAL_LOG_LEVEL", "0")
    with pytest.raises(HostCrashError, match="by zero"):
        host.tile(request("debug"))


@pytest.mark.parametrize(
    "name",
    ["GetDigammaMaxMinTmpSize", "MatmulApiTilingBase::SetShape", "ElewiseBaseTiling::DoTiling", "nlohmann::json::get"],
)
def test_an_unmodelled_call_is_refused_by_name_at_its_line(host, name):
    with pytest.raises(UnmodelledHostCallError) as raised:
        host.tile(request(name))
    assert raised.value.name == name
    assert f'"{name}"' in SOURCE[raised.value.place.line - 1]


def test_broadcasting_is_numpys(host):
    for first, second in itertools.product([(), (3,), (2, 1), (0, 1, 3), (4,)], repeat=2):
        try:
            expected = np.broadcast_shapes(first, second)
        except ValueError:
            with pytest.raises(HostRefusedError, match="cannot be broadcast"):
                inferred(host, shape=first, second=np.zeros(second))
        else:
            assert inferred(host, shape=first, second=np.zeros(second)) == expected


@pytest.mark.parametrize("keep", [False, True])
def test_reducing_is_numpys(host, keep):
    for axes in [(), (0,), (-1, 1), (2, 0, 1)]:
        expected = np.zeros((2, 3, 4)).sum(axes, keepdims=keep).shape
        assert inferred(host, type="Reduction", shape=(2, 3, 4), second=axes, keep=keep) == expected
    with pytest.raises(HostRefusedError, match=r"\[2, 3\] has no axis 2"):
        inferred(host, type="Reduction", shape=(2, 3), second=(2,), keep=keep)


@pytest.mark.parametrize("name", ["my_tiling.h", "op_host/tiling_templates_registry.h", "util/own.h"])
def test_a_missing_header_of_the_projects_own_has_no_stand_in(name):
    assert host_stand_in(name) is None


def test_opbases_header_hides_a_repositorys_of_the_same_name(tmp_path):
    name = "op_host/infershape_reduce_util.h"
    source, shadow = tmp_path / "infer.cpp", tmp_path / "common" / name
    shadow.parent.mkdir(parents=True)
    shadow.touch()
    source.write_text(f'#include "{name}"\n')
    includes = find_includes(source, [tmp_path / "common"], lambda name: shadow, None, host_stand_in, hides_repositorys)
    assert includes.elsewhere == {name: host_stand_in(name)}
    assert shadow not in includes.contents
