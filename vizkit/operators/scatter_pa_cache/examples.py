"""scatter_pa_cache calls that are small enough to read. Together they reach all 12 keys."""

from typing import Any

import numpy as np

from vizkit.inputs.samples import as_array
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.operator import Example
from vizkit.machine.chips import Chip


def _call(key: TensorSpec, pages: int, index_dtype: str, **indices: Any) -> dict[str, Any]:
    """Pages have 4 slots."""
    heads = key.shape[1] if len(key.shape) == 3 else 1
    arrays = {name: as_array(np.array(values, index_dtype)) for name, values in indices.items()}
    return {"key": key, "key_cache": TensorSpec((pages, 4, heads, key.shape[-1]), key.dtype), **arrays}


def _numbered(key: TensorSpec, pages: int, index_dtype: str, **indices: Any) -> dict[str, Any]:
    """Each value is 10 x (its head + 1) + its token, so a slot shows where it came from."""
    *_, token, head, _ = np.indices(key.shape)
    return _call(key, pages, index_dtype, **indices) | {
        "key": as_array((10 * head + 10 + token).astype(key.dtype.numpy))
    }


_TWO_WINDOWS = {"slot_mapping": [[8, 0]], "compress_lens": [[3, 5]], "compress_seq_offset": [2, 1], "seq_lens": [8]}
_ROPE = _numbered(TensorSpec((1, 8, 2, 4), "float16"), 4, "int32", **_TWO_WINDOWS)
_LATEST = {"slot_mapping": [[6, 0]], "compress_lens": [3, 2], "seq_lens": [5]}

EXAMPLES = (
    Example(
        "tokens",
        "Three cores each load two tokens, and store them wherever slot_mapping says (key 141).",
        _numbered(TensorSpec((6, 2, 4), "float32"), 3, "int32", slot_mapping=[9, 2, 4, 11, 0, 5]),
        Chip(cores=3, ub_bytes=256),
    ),
    Example(
        "skipped-slots",
        "A padding token (slot -1) and one past the cache's end are loaded, but never stored (key 181).",
        _numbered(TensorSpec((5, 1, 5), "bfloat16"), 2, "int64", slot_mapping=[6, -1, 1, 8, 3]),
        Chip(cores=2, ub_bytes=384),
    ),
    Example(
        "float4",
        "4-bit keys move as bytes, two values in each (key 141).",
        _call(TensorSpec((3, 2, 8), "float4_e2m1"), 2, "int32", slot_mapping=[5, 0, 3]),
        Chip(cores=2, ub_bytes=384),
    ),
    Example(
        "chunks",
        "Four tokens outgrow UB, so each passes through alone, in two chunks and a tail (key 140).",
        _numbered(TensorSpec((7, 2, 80), "float32"), 2, "int32", slot_mapping=[6, 0, -1, 3, 7, 1, 4]),
        Chip(cores=2, ub_bytes=2560),
    ),
    Example(
        "one-too-many",
        "Eight float8 tokens would fit together. With nine, loads and stores take turns, a token at a time (key 180).",
        _call(TensorSpec((9, 2, 128), "float8_e4m3fn"), 3, "int64", slot_mapping=[4, 5, 6, 7, 0, 1, 2, 3, 8]),
        Chip(cores=1, ub_bytes=2560),
    ),
    Example(
        "alibi",
        "One head keeps its latest 3 rows, across a page boundary, and the other its latest 2 (key 341).",
        _numbered(TensorSpec((1, 6, 2, 4), "float32"), 3, "int32", **_LATEST),
        Chip(cores=2, ub_bytes=256),
    ),
    Example(
        "alibi-batches",
        "Two requests of different lengths: each core takes the two heads of one (key 381).",
        _numbered(
            TensorSpec((2, 5, 2, 4), "int16"),
            3,
            "int64",
            slot_mapping=[[8, 0], [4, 6]],
            compress_lens=[4, 2, 1, 2],
            seq_lens=[5, 3],
        ),
        Chip(cores=2, ub_bytes=512),
    ),
    Example(
        "alibi-chunked",
        "The tiler sees room for 520 rows, not the 5 in use, so rows go one at a time (key 340).",
        _numbered(TensorSpec((1, 520, 2, 4), "float32"), 3, "int32", **_LATEST),
        Chip(cores=2, ub_bytes=16_512),
    ),
    Example(
        "alibi-chunked-int64",
        "One core relays the rows of both heads, steered by 64-bit indices (key 380).",
        _numbered(TensorSpec((1, 530, 2, 4), "float16"), 3, "int64", **_LATEST),
        Chip(cores=1, ub_bytes=16_640),
    ),
    Example(
        "rope",
        "Rows 10 to 17 become 10 11 13 15 16 17: a prefix, a window's mean and, with fix_suffix, the rest (key 241).",
        _ROPE | {"fix_suffix": True},
        Chip(cores=2, ub_bytes=768),
    ),
    Example(
        "rope-suffix-quirk",
        "As upstream ships it, the same call gives 10 11 13 10 11 12: a suspected bug, shown on purpose (key 241).",
        _ROPE,
        Chip(cores=2, ub_bytes=768),
        known_difference="upstream reads the suffix from the wrong rows",
        upstream_fault="The suffix is read from the wrong rows. Upstream has not confirmed this as a bug.",
    ),
    Example(
        "rope-int8",
        "Windows that reach the end leave no suffix. Bytes are summed as int32 and packed again (key 281).",
        _numbered(
            TensorSpec((1, 5, 2, 4), "int8"),
            2,
            "int64",
            slot_mapping=[[4, 0]],
            compress_lens=[[3, 4]],
            compress_seq_offset=[2, 1],
            seq_lens=[5],
        ),
        Chip(cores=2, ub_bytes=1600),
    ),
    Example(
        "rope-chunked",
        "With room for 3,584 rows in key, the mean is built a row at a time, between hand-placed flags (key 240).",
        _numbered(TensorSpec((1, 3584, 2, 2), "float16"), 4, "int32", **_TWO_WINDOWS) | {"fix_suffix": True},
        Chip(cores=2, ub_bytes=114_688),
    ),
    Example(
        "rope-chunked-float32",
        "A float32 mean needs no Cast, and is stored straight from the sum (key 280).",
        _numbered(
            TensorSpec((1, 2048, 1, 4), "float32"),
            2,
            "int64",
            slot_mapping=[[3]],
            compress_lens=[[4]],
            compress_seq_offset=[2],
            seq_lens=[6],
        ),
        Chip(cores=1, ub_bytes=65_536),
    ),
)
