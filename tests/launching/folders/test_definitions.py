"""What a definition says of tensors and attributes decides what a call may give, and what it gets."""

import re

import numpy as np
import pytest

import vizkit
from tests.folders import place_of
from tests.launching.folders.operators import DEFINITIONS, operator, outputs, plan
from vizkit import InputError
from vizkit.launching.arguments import bind, contents_of

GE_INT8, GE_NCHW, GE_NHWC, GE_NCDHW = 2, 0, 1, 30


def words(name):
    return [" ".join(line.split()) for line in repr(operator(name)).splitlines()]


def test_an_operator_prints_as_its_signature():
    assert words("AddBias")[2:] == [
        "Inputs",
        "x float32, float16",
        "bias float32, float16 optional",
        "",
        "Outputs",
        "y float32, float16",
        "",
        "Attributes",
        "alpha float default 2.0",
        "fault string default 'none'",
        "",
        "These tensors share one dtype: x, bias, y.",
    ]
    assert {"x float32 a list", "factor float required"} <= set(words("ScaleList"))
    assert "total float32, int32 in place" in words("AddInto")
    assert "y float32 give its shape, as there is no InferShape" in words("Shift")
    assert "count int32 the host reads its values" in words("TakeFirst")
    assert {"lambda float default 1e-06", "pads list of list of int default [[1, 2]]"} <= set(words("Pick"))
    assert words("Convert")[-4:] == ["x y", "float32 int8", "float32 int32", "float16 float32"]


def test_a_plan_makes_no_tensor_at_any_size():
    made = plan("AddBias", x=f"{10**12}:fp16", chip="910B3")
    tiles = -(-(10**12) // 256)
    assert (made.key, made.block_dim, made.fields["coreLen"]) == (2, 40, -(-tiles // 40) * 256)
    assert made.outputs == {"y": vizkit.TensorSpec(10**12, "fp16")}
    assert plan("SumAll", x="64:fp32").workspace_bytes == 16 * 2**20 + 8


def test_an_optional_input_is_absent_unless_given():
    keys = [
        plan("AddBias", x="8:fp32", **bias).key for bias in ({}, {"bias": None}, {"bias": "none"}, {"bias": "8:fp32"})
    ]
    assert keys == [0, 0, 0, 4]


def test_the_column_gives_an_outputs_dtype_and_inference_chooses_among_several():
    assert outputs("Convert", x="2x3:fp16") == {"y": "float32[2, 3]"}
    assert outputs("Convert", x="2x3:fp32") == {"y": "int32[2, 3]"}
    assert outputs("Convert", x="2x3:fp32", dst_type="int8") == {"y": "int8[2, 3]"}
    given = plan("Convert", x="2x3:fp32", y="7:int8").fields
    assert (given["lastDtype"], given["lastSize"]) == (GE_INT8, 7)


def test_lists_of_dtypes_cross_and_an_output_follows_an_input():
    for dtype in ("float32", "float16", "int8"):
        for index in ("int32", "int64"):
            assert outputs("Pick", x=f"4x5:{dtype}", index=f"3:{index}") == {"y": f"{dtype}[4, 5]"}


def test_the_format_suits_the_rank_and_any_attribute_that_names_one():
    assert plan("Pool", x="2x3x4x5:fp32").fields["format"] == GE_NCHW
    assert plan("Pool", x="2x3x4x5:fp32", data_format="NHWC").fields["format"] == GE_NHWC
    assert plan("Pool", x="2x3x4x5x6:fp32").fields["format"] == GE_NCDHW


def test_a_chips_config_overrides_a_tensor():
    assert plan("Quantize", x="4:fp32", y="4:int8").fields["format"] == GE_NCHW
    assert plan("Quantize", x="4:fp16", y="4:int8", chip="A3").block_dim == 1
    with pytest.raises(InputError, match="x is float32, but the definition takes only float16"):
        plan("Quantize", x="4:fp32", y="4:int8", chip="A3")
    assert "no config for ascend910_93, only for ascend910b" in plan("Convert", x="4:fp16", chip="A3").notes[0]


def test_an_optional_output_is_made_unless_it_is_declined():
    assert outputs("Quantize", x="4:fp32", y="4:uint8") == {"y": "uint8[4]", "scale": "float32[4]"}
    assert plan("Quantize", x="4:fp32", y="4:uint8", scale=None).fields["outputs"] == 1


@pytest.mark.parametrize("x", [["3:fp32", np.ones(5, np.float32)], ("3:fp32", [1, 2, 3, 4, 5]), "3:fp32,5:fp32"])
def test_an_output_list_is_as_long_as_the_input_list(x):
    made = plan("ScaleList", x=x, factor=2)
    assert made.fields == {"tensors": 2, "scaling.factor": 2.0, "lengths": [3, 5, 0]}
    assert {name: spec.shape for name, spec in made.outputs.items()} == {"y_0": (3,), "y_1": (5,)}


def test_an_output_list_takes_its_length_or_its_members():
    assert outputs("Split", sizes=[4, 6], y="3") == {f"y_{at}": "float32[2]" for at in range(3)}
    assert outputs("Split", sizes=[4, 6], y=["4:fp32", None]) == {"y_0": "float32[4]", "y_1": "float32[2]"}


def test_what_the_host_was_left_to_assume_is_noted():
    made = plan("Split", sizes="[4, 6]", y=2)
    assert made.fields["lastSize"] == 6
    assert made.notes[0] == "The attribute axis has no default, so the host was given 0."
    assert "reads the values of sizes without declaring it" in made.notes[1]
    assert plan("TakeFirst", x="9:fp32", count=4).notes == ()
    assert plan("TakeFirst", x="9:fp32", count=0).notes[0].startswith("InferShape leaves y with no elements")


@pytest.mark.parametrize(
    "count", [4, "4", [4], "[4]", 4.0, np.int64(4), np.int32([4]), np.arange(8, dtype=">i4")[4::4]]
)
def test_values_that_the_host_reads_may_be_plain_numbers(count):
    assert outputs("TakeFirst", x="9:fp32", count=count) == {"y": "float32[4]"}


@pytest.mark.parametrize(
    ("attributes", "factor", "shift"),
    [
        ({}, 1, 37),
        ({"seed": 1, "rtol": 3}, 3, 31),
        ({"seed": np.int8(1), "rtol": np.float32(0.5), "negate": np.True_, "steps": np.arange(3)}, -0.5, 4),
        ({"seed": "0x10", "rtol": "1e-0", "negate": "True", "steps": "[1, 2]"}, -1, 19),
        ({"seed": 2.0, "negate": 0, "steps": []}, 1, 2),
        ({"steps": 3}, 1, 10),
        ({"steps": range(4), "rtol": None}, 1, 13),
    ],
)
def test_attributes_as_people_type_them(attributes, factor, shift):
    assert plan("Shift", x="4:fp32", y="4:fp32", **attributes).fields == {"count": 4, "factor": factor, "shift": shift}


def test_an_operators_name_wins_over_an_options():
    tensors = {"x": "4:fp32", "index": "2:int32"}
    assert plan("Pick", **tensors, chip="910B3").chip.name == "Ascend910B1"
    assert plan("Pick", **tensors, chip="any text: 8", chip_="910B3", lambda_=2).chip.name == "Ascend910B3"
    with pytest.raises(InputError, match="the attribute chip must be text, got 3"):
        plan("Pick", **tensors, chip=3)
    with pytest.raises(InputError, match="the attribute lambda must be a number"):
        plan("Pick", **tensors, lambda_="much")


def test_sample_indices_fit_every_axis_and_differ_while_they_can():
    for count in (7, 40_000):
        job = bind(operator("Pick"), None, {"x": "1x7x30:fp32", "index": f"{count}:int64"})
        index = contents_of(operator("Pick"), job, seed=3)["index"].array()
        assert sorted(index[-7:]) == sorted(set(index)) == list(range(7))


SHIFT = {"x": "4:fp32", "y": "4:fp32"}


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("AddBias", {}, "add_bias: missing x"),
        ("AddBias", {"x": "8:fp32", "alpah": 1}, "no argument 'alpah'. Did you mean alpha?"),
        ("AddBias", {"x": "8:int8"}, "x is int8, but the definition takes only float32 or float16"),
        (
            "AddBias",
            {"x": "8:fp16", "bias": "8:fp32"},
            "bias is float32, but with x as float16 the definition takes only float16",
        ),
        ("AddBias", {"x": "8:fp16", "y": "8:fp32"}, "y is float32, but with x as float16"),
        ("AddBias", {"x": "8x64"}, "x has no dtype. For a shape, write it like x=8x64:fp16"),
        ("AddBias", {"x": (8, 64)}, "For a tensor that holds these numbers, write x=[8,64]"),
        ("AddBias", {"x": 1001}, "x has no dtype"),
        ("AddBias", {"x": "fp16"}, "x='fp16' is not a tensor"),
        ("AddBias", {"x": [[1], [2, 3]]}, "is not a tensor"),
        ("AddBias", {"x": "[1,2"}, "x='[1,2' is not a tensor"),
        ("AddBias", {"x": [np.ones(8, np.float32)] * 2}, "x is one tensor, and was given a list"),
        ("AddBias", {"x": f"{2**62}x8:fp32"}, "counts a tensor's bytes in 64 bits"),
        ("AddBias", {"x": np.ones(8)}, "dtype float64 is not simulated"),
        ("AddBias", {"x": "out:8:fp32"}, "x is an input, so it needs data"),
        ("AddBias", {"x": "8:fp32", "y": [8]}, "y is an output. Give its shape and dtype"),
        ("AddBias", {"x": "8:fp32", "alpha": 1e39}, "alpha must be a number that fits in a float32"),
        ("ScaleList", {"x": "8:fp32"}, "missing factor"),
        ("ScaleList", {"x": [], "factor": 1}, "x is a list of tensors"),
        ("ScaleList", {"x": "8:fp32,8:fp16", "factor": 1}, "share one dtype, but x_0 is float32 and x_1 is float16"),
        ("Shift", {"x": "4:fp32"}, "no InferShape to give the shape of y. Give y=SHAPE:float32."),
        ("Shift", SHIFT | {"seed": 1.5}, "seed must be a whole number"),
        ("Shift", SHIFT | {"seed": 2**63}, "fits in 64 bits"),
        ("Shift", SHIFT | {"negate": "maybe"}, "negate must be true or false, got 'maybe'"),
        ("Shift", SHIFT | {"steps": "1,b"}, "steps must be a list of whole numbers"),
        ("TakeFirst", {"x": "9:fp32", "count": "1:int32"}, "InferShape reads the values of count"),
        ("TakeFirst", {"x": "9:fp32", "count": "1:int32", "y": "4:fp32"}, "The tiler reads the values of count"),
        ("TakeFirst", {"x": "9:fp32", "count": 2.5}, "count is int32 here, which cannot hold 2.5"),
        ("Convert", {"x": "4:fp32", "dst_type": "fp16"}, "may be int8 or int32, and InferDataType says float16"),
        ("Quantize", {"x": "4x2:fp32"}, "may be int8 or uint8, and nothing says which. Give it, like y=4x2:int8."),
        ("Split", {"sizes": [1, 2]}, "y is a list, and nothing says how long"),
        ("Split", {"sizes": "2:int64", "y": 2}, place_of(DEFINITIONS / "op_host/definitions.cpp", "reads: sizes")),
        ("Count", {"x": "4:fp32"}, "[-1, 2], which leaves a size open. Give the output, like y=SIZEx2:int32."),
        ("Count", {"x": "4x4:fp32"}, "give every output, which skips inference"),
    ],
)
def test_a_mistake_is_told_in_the_operators_own_names(name, values, message):
    with pytest.raises(InputError, match=re.escape(message)):
        plan(name, **values)


def test_the_default_chip_is_one_that_the_definition_names():
    made = plan("Count", x="4:fp32", y="3:int32")
    assert (made.chip.family, made.notes) == ("A3", ())


def test_a_given_output_skips_inference():
    assert plan("Count", x="4x4:fp32", y="3x2:int32").fields["lastSize"] == 6
