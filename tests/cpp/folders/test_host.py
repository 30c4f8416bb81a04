"""What a host says of itself, and what its tiler is told and answers."""

import re
import struct

import numpy as np
import pytest

from tests.cpp.folders.host_requests import CHIP, REPORTER, TO_INFER, add_bias, floats, host_of, report, values_of
from tests.folders import ADD_BIAS, ADD_BIAS_TILER, PROJECT, SCALE_LIST, SCALE_LIST_TILER, place_of
from vizkit.cpp.folders.definitions import AttributeDefinition
from vizkit.cpp.folders.ge_types import DTYPES, FORMATS
from vizkit.cpp.folders.platforms import platform_entries
from vizkit.cpp.folders.requests import HostTensor, TileRequest
from vizkit.cpp.source.unit import HOST_HEADERS
from vizkit.errors import InputError
from vizkit.machine.chips import PRESETS, Chip

MIB = 2**20


def test_a_definition_comes_back_as_data():
    definition = host_of(REPORTER).describe().definitions["Reporter"]
    x, extra, parts = definition.inputs
    (y,) = definition.outputs
    assert (x.kind, extra.kind, parts.kind) == ("required", "optional", "dynamic")
    assert (x.dtypes, x.dtypes_are_list, extra.dtypes_are_list) == (("float32", "bfloat16"), True, False)
    assert (y.follows, y.follows_what, y.init_value) == ("x", "dtype", 1.5)
    assert definition.attributes == (
        AttributeDefinition("act", "string", True, None),
        AttributeDefinition("rows", "list_list_int", False, [[1], [2, 3]]),
        AttributeDefinition("epsilon", "float", False, 1e-6),
    )


def test_a_chips_config_overrides_only_the_tensors_that_it_names():
    definition = host_of(REPORTER).describe().definitions["Reporter"]
    older = definition.for_chip("ascend310p")
    assert (older.inputs[0].dtypes, older.inputs[0].dtypes_are_list) == (("float16",), False)
    assert older.inputs[1:] == definition.inputs[1:]
    assert definition.for_chip("ascend910b") == definition
    assert definition.chips["ascend310p"].options == {"opFile.value": "reporter_310p"}


def test_a_plain_struct_is_read_with_its_key_blocks_and_inferred_output():
    result = add_bias(5000, bias=(floats(5000),))
    assert (result.key, result.block_dim, result.workspaces) == (2 + 4, 20, (0,))
    assert values_of(result) == {"total": 5000, "coreLen": 256, "lastCoreLen": 136, "alpha": 0.5}
    assert result.struct_name == "AddBiasTilingData"
    assert result.outputs == ((floats(5000),),)
    assert str(result.key_place) == place_of(ADD_BIAS_TILER, "sets: key")
    assert str(result.blocks_place) == place_of(ADD_BIAS_TILER, "sets: blocks")


def test_a_macro_struct_has_the_vendors_padding_and_its_setters_lines():
    request = TileRequest("ScaleList", CHIP, ((floats(7), floats(3, 3)),), ((TO_INFER, TO_INFER),), (("float", 1.5),))
    result = host_of(SCALE_LIST).tile(request)
    assert result.data == struct.pack("<H6xf4x3I4x", 2, 1.5, 7, 9, 0)
    assert values_of(result) == {"tensors": 2, "scaling.factor": 1.5, "lengths": [7, 9, 0]}
    for field in result.fields:
        assert str(field.place) == place_of(SCALE_LIST_TILER, f"sets: {field.name}")
    assert result.outputs == ((floats(7), floats(3, 3)),)
    assert host_of(SCALE_LIST).describe().tiling_structs["ListTilingData"] == (
        ("uint16_t", "tensors", None, False),
        ("Scaling", "scaling", None, True),
        ("uint32_t", "lengths", 3, False),
    )


@pytest.mark.parametrize(
    ("chip", "expected"),
    [
        (PRESETS["Ascend910B3"], (40, 40, 20, 196_352, 196_608, 524_032, 192 * MIB, 16 * MIB, 2201)),
        (PRESETS["Ascend910B4"], (40, 40, 20, 196_352, 196_608, 524_032, 96 * MIB, 16 * MIB, 2201)),
        (PRESETS["Ascend910_9362"], (40, 40, 20, 196_352, 196_608, 524_032, 168 * MIB, 16 * MIB, 2201)),
        (PRESETS["Ascend310P3"], (8, 8, 8, 262_144, 262_144, MIB, 16 * MIB, 2 * MIB, 2002)),
        (PRESETS["Ascend950PR_957b"], (56, 56, 28, 253_952, 253_952, 524_288, 112 * MIB, 16 * MIB, 3510)),
        (Chip(4, 8192), (4, 4, 2, 8192, 8192, 524_032, 192 * MIB, 16 * MIB, 2201)),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_the_platform_gives_the_vendors_figures(chip, expected):
    assert tuple(values_of(report(chip=chip)).values())[: len(expected)] == expected


def test_every_preset_has_figures_of_its_own():
    for name, chip in PRESETS.items():
        assert platform_entries(chip)["version.SoC_version"] == name


def test_plain_indices_count_present_tensors_and_the_other_forms_count_the_definitions():
    without, given = values_of(report()), values_of(report(extra=(HostTensor((9,), "int64"),)))
    assert (without["secondPresent"], without["optional"], without["lastMember"]) == (20, -1, 3)
    assert (given["secondPresent"], given["optional"], given["lastMember"]) == (9, 9, 3)
    assert given["lastOfRows"] == 2**40


def test_no_state_lasts_from_one_request_to_the_next():
    assert [values_of(report())["requests"] for _ in range(2)] == [1, 1]


def test_values_count_as_read_only_when_they_are_touched():
    values = np.arange(10, 16, dtype=">i4")[::2]
    assert report(values=values).values_read == ()
    result = report("read", values=values)
    assert (values_of(result)["value"], result.values_read) == (14, ((2, 1),))


def test_inference_fills_in_only_what_was_not_given():
    inputs = ((floats(50),), (HostTensor((1,), "int32", values=np.array([12], np.int32)),))
    host = host_of(PROJECT, "TakeFirst")
    for given, expected in [(HostTensor(None, None), floats(12)), (HostTensor((4,), None), floats(4))]:
        assert host.infer(TileRequest("TakeFirst", CHIP, inputs, ((given,),))).outputs == ((expected,),)


def test_what_a_tiler_prints_and_logs_is_kept_apart_from_its_answer():
    result = add_bias(fault="chatter")
    assert result.printed == "printed by the tiler\n"
    (line,) = result.log
    assert (line.level, str(line)) == ("warning", f"{place_of(ADD_BIAS_TILER, 'fault: chatter')}: logged by the tiler")


def test_a_template_key_packs_from_bit_0_and_decodes_to_its_arguments():
    declaration = host_of(REPORTER).describe().key_declarations["Reporter"]
    key = report().key
    assert key == 27 | 3 << 8 | 2 << 11 | 1 << 13
    assert declaration.arguments(key) == ("bfloat16_t", "7", "90", "true")
    assert declaration.is_selected(key)
    assert declaration.kernel_type(key) == "MIX_AIV_1_0"
    assert declaration.arguments(0) == ("float", "0", "4", "false")
    assert not declaration.is_selected(0)


@pytest.mark.parametrize("key", [3, 8, 2**64 - 1])
def test_a_key_outside_the_declaration_is_refused(key):
    with pytest.raises(InputError, match=f"{key} is not one of the keys that add_bias_tiling_key.h"):
        host_of(ADD_BIAS).describe().key_declarations["AddBias"].decode(key)


def test_python_and_the_header_agree_on_the_numbers_of_dtypes_and_formats():
    header = (HOST_HEADERS / "core/ge_types.h").read_text()
    renamed = {"FLOAT": "float32", "DOUBLE": "float64", "BF16": "bfloat16"}
    dtypes = re.findall(r"X\(DT_(\w+), (\d+),", header)
    assert {renamed.get(name, name.lower()): int(number) for name, number in dtypes} == DTYPES
    assert re.findall(r"\bX\((\w+)\)", header) == list(FORMATS)
