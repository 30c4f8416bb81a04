"""TopK: the k highest or lowest values of each row, with their indices."""

from typing import Annotated

import numpy as np

from vizkit.isa.addressing import simulated
from vizkit.isa.binding import Binding, Choice, Field, Flag, Number, Scratch, Struct, Tensor
from vizkit.isa.costs import Steps
from vizkit.isa.declaration import declare
from vizkit.isa.feeds import Feed
from vizkit.isa.form import Form, Operand, Rules
from vizkit.isa.layout import Bursts, up32
from vizkit.isa.library.calls import LibraryForm, Room, library_call, scratch
from vizkit.isa.parts import FLOATS, Dtypes, Overlap, Use, Wiring
from vizkit.isa.ranking import contents, doubts, ranked
from vizkit.isa.sorting import GROUP, PAIR_BYTES
from vizkit.machine.dtypes import DTYPES, int32

_LONGEST_ROW = 4096
_PATTERN_BYTES = 64  # of the small mode's two GatherMask patterns
_UNSET = -1  # a Python kernel has no tiler to fill TopkTiling, and may leave its fields alone
_TILING_FIELDS = ("sort_repeat", "mask_vreducev2_four_bytes", "vreduce_idx_mask0", "vreduce_idx_mask1")

Tiling = Annotated[
    tuple[int, int, int, int], "sort_repeat", "mask_vreducev2_four_bytes", "vreduce_idx_mask0", "vreduce_idx_mask1"
]
Info = Annotated[tuple[int, int, int], "outter", "inner", "n"]


def _check_shape(rules: Rules, k: int, info: Info, is_small: bool) -> None:
    _, inner, n = info
    if not 1 <= k <= n <= inner:
        rules.report(f"TopK needs 1 <= k <= n <= inner, and has k = {k:,}, n = {n:,} and inner = {inner:,}")
    if is_small and inner != GROUP:
        rules.report(f"inner = {inner:,} must be {GROUP} in TOPK_NSMALL mode")
    elif inner % GROUP or inner > _LONGEST_ROW:
        rules.report(f"inner = {inner:,} must be a multiple of {GROUP}, and at most {_LONGEST_ROW:,}: pad each row")


def _check_tiling(rules: Rules, tiling: Tiling, k: int, inner: int, is_small: bool) -> None:
    """A device takes k and the row's length from the tiling, whatever the call says."""
    sort_repeat, pair_words, *patterns = tiling
    tiled = {}
    if not is_small:
        tiled = {"inner": (sort_repeat, GROUP * sort_repeat, inner), "k": (pair_words, pair_words // 2, k)}
    elif rules.family != "950":
        tiled = {"k": (patterns[0], sum(pattern.bit_count() for pattern in patterns), k)}
    for name, (field, made_for, given) in tiled.items():
        if field != _UNSET and made_for != given:
            rules.report(
                f"its tiling was made for {name} = {made_for:,}, and the call has {name} = {given:,}: "
                "give TopKTilingFunc the same values as the kernel"
            )


def _scratch_bytes(
    rules: Rules, itemsize: int, rows: int, inner: int, is_small: bool, is_init_index: bool, is_largest: bool
) -> int:
    index_bytes = 0 if is_init_index else int32.itemsize
    if not is_small:
        return inner * (2 * PAIR_BYTES + index_bytes)
    if rules.family == "950":
        return rows * inner * (PAIR_BYTES + index_bytes)
    return rows * inner * (PAIR_BYTES + index_bytes + (0 if is_largest else itemsize)) + _PATTERN_BYTES


def _top_k(
    rules: Rules,
    dtype_name: str,
    has_src_index: bool,
    has_finish: bool,
    room: Room,
    k: int,
    tiling: Tiling,
    info: Info,
    is_largest: bool,
    is_init_index: bool,
    is_has_finish: bool,
    is_reuse_src: bool,
    topk_mode: str,
) -> Form:
    dtype, is_small = DTYPES[dtype_name], topk_mode == "TOPK_NSMALL"
    rules.takes(dtype)
    _check_shape(rules, k, info, is_small)
    _check_tiling(rules, tiling, k, info[1], is_small)
    if is_has_finish and is_small:
        rules.report("TOPK_NSMALL mode has no is_has_finish, and ignores finish")
    if (is_init_index and not has_src_index) or (is_has_finish and not has_finish):
        rules.report("is_init_index needs a src_index tensor, and is_has_finish a finish tensor")
    inner = simulated(rules, "inner", max(info[1], 1))
    rows, kept = simulated(rules, "outter", max(info[0], 0), inner), min(max(k, 0), inner)

    def result(itemsize: int) -> Bursts:
        return Bursts(kept * itemsize, rows, None if is_small else up32(kept * itemsize))

    sources = {"src": Operand("src", "read", dtype, Bursts(rows * inner * dtype.itemsize))}
    if is_init_index and has_src_index:  # the normal mode has one row of indices for all
        sources["src_index"] = Operand("src_index", "read", int32, Bursts(4 * inner * (rows if is_small else 1)))
    if is_has_finish and has_finish and not is_small:
        sources["finish"] = Operand("finish", "read", DTYPES["bool"], Bursts(rows), alignment=1)
    position = {role: 2 + at for at, role in enumerate(sources)}
    steering = [role for role in sources if role != "src_index"]
    scores, *finish = contents(rules, [sources[role] for role in steering])
    order = ranked(scores.values.reshape(rows, inner), is_largest)[:, :kept].ravel()
    index_lanes = order if is_small and "src_index" in sources else order % inner
    is_live = (finish[0].values.view(np.uint8) == 0).repeat(kept) if finish else np.ones(order.size, bool)

    def compute(values: np.ndarray, *others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        indices = others[0][index_lanes] if "src_index" in sources else index_lanes
        return values[order], np.where(is_live, indices, info[2]).astype(np.int32)

    def wiring() -> list[Feed]:
        places, marks = np.arange(order.size), scores.marks.reshape(rows, inner)
        feeds = [Feed(2, places, order), Feed(2, places[is_live], order[is_live], steers=True, result=1)]
        if "src_index" in sources:
            feeds.append(Feed(position["src_index"], places[is_live], index_lanes[is_live], result=1))
        if finish:
            feeds.append(Feed(position["finish"], places, np.arange(rows).repeat(kept), steers=True, result=1))
        for doubt in doubts(2, marks, kept):
            live = is_live[doubt.dst]
            feeds += [doubt, doubt._replace(dst=doubt.dst[live], src=doubt.src[live], result=1)]
        return feeds

    needed = _scratch_bytes(rules, dtype.itemsize, rows, inner, is_small, is_init_index, is_largest)
    uses_scalar_unit = is_has_finish or not is_init_index
    return LibraryForm(
        rules.name,
        params={
            "dtype": dtype_name,
            "k": k,
            **dict(zip(("outter", "inner", "n"), info, strict=True)),
            "end": "highest" if is_largest else "lowest",
            "topk_mode": topk_mode,
        },
        operands=(
            Operand("dst_value", "write", dtype, result(dtype.itemsize)),
            Operand("dst_index", "write", int32, result(int32.itemsize)),
            *sources.values(),
            *scratch(rules, room, needed),
        ),
        steered_by=2,
        ranks=tuple(position[role] for role in steering),
        compute=compute,
        wiring=wiring,
        before=("V_S", "S_V") if is_small else ("S_V",) if uses_scalar_unit else (),
        refusal="TopK on 310P chips" if rules.family == "310P" else "",
    )


declare(
    library_call(
        name="TopK",
        summary="the k highest or lowest values of each row, in order, and their indices",
        operands={
            "dst_value": Use.RESULT,
            "dst_index": Use.RESULT,
            "src": Use.SOURCE,
            "src_index": Use.SOURCE,
            "finish": Use.SOURCE,
            "temp_buffer": Use.SCRATCH,
        },
        binding=Binding(
            (
                Tensor("dst_value"),
                Tensor("dst_index", "int32"),
                Tensor("src"),
                Tensor("src_index", "int32", optional=True),
                Tensor("finish", "bool", optional=True),
                Scratch(),
                Number("k"),
                Struct(
                    "tiling", "TopkTiling", tuple(Field(name, "int32", _UNSET) for name in _TILING_FIELDS), in_cpp=True
                ),
                Struct(
                    "info",
                    "TopKInfo",
                    (Field("outter", "int32", 1), Field("inner", "int32", 0), Field("n", "int32", 0)),
                ),
                Flag("is_largest", default=True),
                Flag("is_init_index", template=True),
                Flag("is_has_finish", template=True),
                Flag("is_reuse_src", template=True),
                Choice("topk_mode", "TopKMode", True, "TOPK_NORMAL", ("TOPK_NORMAL", "TOPK_NSMALL")),
            ),
            left_out=("", "temp_buffer"),
        ),
        dtypes=Dtypes(FLOATS, on_310p=""),
        build=_top_k,
        wiring=Wiring.MOVED_BY_DATA,
        overlap=Overlap.APART,
        cost=Steps(40),  # a round of merging takes as long as about 20 Adds of the scores
        caption="picks the $k $end of each row of $inner in {src}, and writes them in order to {dst_value}, "
        "and their indices to {dst_index}.",
    )
)
