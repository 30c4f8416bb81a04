import shlex

import vizkit
from tests.launching.folders.operators import operator


def test_swept_names_reach_into_lists():
    for members in ("N:fp32,8:fp32", ["N:fp32", vizkit.TensorSpec(8, "fp32")]):
        result = vizkit.sweep(operator("ScaleList"), x=members, factor=2, over={"N": [5]}, plan_only=True)
        assert shlex.split(result.command(result.rows[0]))[3].replace("float", "fp") == "x=5:fp32,8:fp32"
    counts = vizkit.sweep(operator("TakeFirst"), x="8:fp32", count="[N]", over={"N": [1, 2]}, plan_only=True)
    assert [row.status for row in counts.rows] == ["ok", "ok"]


def test_an_attribute_and_the_option_of_its_name_are_swept_apart():
    over = {"seed": [3], "seed_": [5], "steps": [[1, 2]]}
    result = vizkit.sweep(operator("Shift"), x="8:fp32", y="8:fp32", over=over, workers=1)
    assert result.rows[0].status == "ok"
    assert result.command(result.rows[0]).endswith(":Shift x=8:fp32 y=8:fp32 seed=3 steps=1x2 --seed 5")
