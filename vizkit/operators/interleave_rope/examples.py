"""interleave_rope calls that are small enough to read. Together they reach every key and both dtypes."""

from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.operator import Example
from vizkit.machine.chips import Chip


def _tensors(batches: int, heads: int, length: int, angle_rows: int, dtype: str) -> dict[str, TensorSpec]:
    table = TensorSpec((batches, 1, angle_rows, 64), dtype)
    return {"x": TensorSpec((batches, heads, length, 64), dtype), "cos": table, "sin": table}


_REPEATS_TWICE = "Mul repeats twice as often as it should, and runs past its buffer into unused UB."

EXAMPLES = (
    Example(
        "short-prompt",
        "Three positions go through UB as tiles of 2 and 1, and two heads reuse their cos and sin (key 3000).",
        _tensors(2, 2, 3, 3, "float16"),
        Chip(cores=2, ub_bytes=10_240),
    ),
    Example(
        "decode",
        "One token a batch: a repeat stride of 0 reuses one row of cos and sin for every head (key 2000).",
        _tensors(3, 3, 1, 1, "bfloat16"),
        Chip(cores=2, ub_bytes=8192),
        upstream_fault=_REPEATS_TWICE,
    ),
    Example(
        "decode-few-tokens",
        "One token cannot occupy three cores, so they split its heads (key 2000).",
        _tensors(1, 5, 1, 1, "float16"),
        Chip(cores=3, ub_bytes=8192),
        upstream_fault=_REPEATS_TWICE,
    ),
    Example(
        "fixed-shape",
        "[32, 32, 1, 64] has a kernel of its own, which books more UB than an A2 core has (key 1000).",
        _tensors(32, 32, 1, 1, "float16"),
        Chip(cores=8, ub_bytes=196_608),
        upstream_fault="The kernel reserves 217,088 B of a 196,608 B UB, but never touches the excess.",
    ),
    Example(
        "long-prompt",
        "From 512 positions on, cores split the sequence and every queue has two slots (key 4000).",
        _tensors(1, 1, 520, 520, "bfloat16"),
        Chip(cores=4, ub_bytes=131_072),
    ),
)
