import ml_dtypes
import numpy as np
import pytest

import vizkit

SPELLINGS = {
    "float32": [
        "float",
        "fp32",
        "FLOAT",
        "DT_FLOAT",
        "ge::DT_FLOAT",
        "ACL_FLOAT",
        "float32_t",
        "f32",
        float,
        np.float32,
    ],
    "float16": ["half", "fp16", "DT_FLOAT16", "aclFloat16", "torch.half", "f16", np.dtype(">f2")],
    "bfloat16": ["bfloat16_t", "BF16", "op::DataType::DT_BF16", "torch.bfloat16", ml_dtypes.bfloat16],
    "int32": ["int32_t", "s32", "int", " 'i32' ", int],
    "int64": ["torch.long", "i64"],
    "uint8": ["u8", "np.uint8"],
    "bool": ["DT_BOOL", np.bool_],
}


@pytest.mark.parametrize(("name", "typed"), [(name, each) for name, forms in SPELLINGS.items() for each in forms])
def test_dtypes_are_read_as_people_type_them(name, typed):
    assert vizkit.TensorSpec(1, typed).dtype.name == name


@pytest.mark.parametrize(
    ("typed", "message"),
    [("double", "not simulated"), ("b16", "a width.*bfloat16"), ("flaot16", "Did you mean float16")],
)
def test_other_dtypes_are_refused_by_name(typed, message):
    with pytest.raises(vizkit.InputError, match=message):
        vizkit.TensorSpec(1, typed)
