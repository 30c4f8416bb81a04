"""SoftMax, with its flash and gradient forms. Each works along the rows of a matrix, in float32."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

import numpy as np

from vizkit.isa.binding import Binding, Field, Flag, Parameter, Scratch, Struct, Tensor
from vizkit.isa.costs import Steps
from vizkit.isa.declaration import Instruction, declare
from vizkit.isa.feeds import AnyFeed, Feed
from vizkit.isa.form import Form, Operand, Rules
from vizkit.isa.layout import Bursts
from vizkit.isa.library import softmax_math
from vizkit.isa.library.calls import LibraryForm, Room, library_call, spoiled
from vizkit.isa.library.rows import block_lanes, refusal_on_950, row_feed, rows_text
from vizkit.isa.library.softmax_tiling import Needs, Rounds, ShapeInfo, Tiling, rounds
from vizkit.isa.parts import FLOATS, Dtypes, Overlap, Use, Wiring
from vizkit.isa.rounding import convert
from vizkit.machine.dtypes import DTYPES, DType

_Config = Annotated[tuple[int, int, int, int], "is_check_tiling", "ori_src_m", "ori_src_k", "mode"]
_WITHOUT_BRC = 1  # the SoftmaxMode in which a row has one maximum and one sum, not a data block of each
_REDUCING = 64  # the floats of scratch in which a row is reduced
_FLOAT32 = DTYPES["float32"]


class _Tensor(NamedTuple):
    dtype: DType
    columns: int | None = None  # None for as many as src has
    fed_by: str = ""  # a result's sources. One with a ~ feeds it only lane by lane, and the others row by row


def _form(
    rules: Rules,
    plan: Rounds,
    function: Callable[..., softmax_math.Results],
    tensors: Mapping[str, _Tensor],
    action: str,
    *,
    is_nz: bool = False,
    spoils_src: bool = False,
) -> Form:
    rows, roles = plan.rows, list(tensors)
    widths = {role: each.columns or plan.columns for role, each in tensors.items()}
    results = [role for role in roles if tensors[role].fed_by]
    sources = [role for role in roles if role not in results]
    operands = [
        Operand(role, "write" if fed_by else "read", dtype, Bursts(rows * widths[role] * dtype.itemsize))
        for role, (dtype, _, fed_by) in tensors.items()
    ]

    def compute(*lanes: np.ndarray) -> tuple[np.ndarray, ...]:
        given = {role: each.reshape(rows, -1).astype(np.float32) for role, each in zip(sources, lanes, strict=True)}
        found = function(plan.real_columns, **given)
        return tuple(
            _narrowed(rules, softmax_math.widened(found[role], widths[role]), tensors[role]) for role in results
        )

    def wiring() -> list[AnyFeed]:
        feeds: list[AnyFeed] = []
        lanes = np.arange(rows * plan.columns)
        for result in results:
            for name in tensors[result].fed_by.split():
                source = name.lstrip("~")
                at, into, is_wide = roles.index(source), roles.index(result), tensors[source].columns is None
                if is_wide and tensors[result].columns is None:
                    feeds.append(Feed(at, lanes, lanes, result=into))
                if name == source:
                    feeds.append(row_feed(operands, at, into, rows, plan.real_columns if is_wide else None))
        return feeds

    params = {"dtype": tensors["src"].dtype.name, "rows": rows, "columns": plan.real_columns, "computes": action}
    return LibraryForm(
        rules.name,
        params=params | {"tiling": "its own" if plan.own_tiling else "as given"},
        operands=(*operands, *plan.scratch, *([spoiled(operands[roles.index("src")])] if spoils_src else [])),
        compute=compute,
        wiring=wiring,
        refusal=f"{rules.name} on NZ data" if is_nz else refusal_on_950(rules),
    )


def _narrowed(rules: Rules, matrix: np.ndarray, tensor: _Tensor) -> np.ndarray:
    if tensor.dtype is _FLOAT32:
        return matrix.ravel()
    return convert(matrix.ravel(), _FLOAT32, tensor.dtype, "CAST_NONE" if rules.family == "310P" else "CAST_ROUND")


def _dtypes(rules: Rules, dtype_name: str, max_dtype_name: str) -> tuple[DType, DType]:
    rules.takes(DTYPES[dtype_name])
    if max_dtype_name not in (dtype_name, "float32"):
        rules.report(f"the maxima and sums of {dtype_name} data cannot be {max_dtype_name}; use its dtype or float32")
    return DTYPES[dtype_name], DTYPES[max_dtype_name]


def _shape(tiling: tuple[int, ...], shape_info: tuple[int, ...], config: _Config | None = None) -> ShapeInfo:
    """Where neither the call nor src has a shape, it is the tiling's. A config may fix the real length of a row."""
    shape = ShapeInfo(*shape_info) if all(shape_info[:2]) else ShapeInfo(*tiling[:2], *tiling[:2])
    return shape._replace(ori_src_k=config[2]) if config and _fixes_shape(config) else shape


def _fixes_shape(config: _Config) -> bool:
    """The library then decides by itself whether it has a basic block."""
    return all(config[1:3])


def _widened_floats(dtype: DType, shape: ShapeInfo) -> int:
    return shape.src_k if dtype.itemsize == 2 else 0


def _softmax(
    rules: Rules,
    dtype_name: str,
    max_dtype_name: str,
    has_sum: bool,
    has_max: bool,
    room: Room,
    tiling: Tiling,
    shape_info: ShapeInfo,
    reuse_source: bool,
    basic_block: bool,
    data_format_nz: bool,
    config: _Config,
) -> Form:
    (dtype, max_dtype), shape = _dtypes(rules, dtype_name, max_dtype_name), _shape(tiling, shape_info, config)
    keeps, lanes = has_sum and has_max, block_lanes(max_dtype)
    if has_sum != has_max:
        rules.report("it takes both sum and max, or neither")
    row_floats = _widened_floats(dtype, shape) + (lanes if keeps else block_lanes(_FLOAT32)) + _REDUCING
    is_basic = basic_block and keeps and not _fixes_shape(config)
    needs = Needs(row_floats, lanes if keeps else None, is_basic, skips_padding_rows=True)
    tensors = {"dst": _Tensor(dtype, fed_by="src"), "src": _Tensor(dtype)}
    if keeps:
        tensors |= dict.fromkeys(("sum", "max"), _Tensor(max_dtype, lanes, "src"))
    plan = rounds(rules, dtype, room, Tiling(*tiling), shape, needs)
    spoils_src = reuse_source and not keeps and dtype is _FLOAT32
    return _form(rules, plan, softmax_math.softmax, tensors, "softmax", is_nz=data_format_nz, spoils_src=spoils_src)


def _log_softmax(
    rules: Rules,
    dtype_name: str,
    room: Room,
    tiling: Tiling,
    shape_info: ShapeInfo,
    reuse_source: bool,
    data_format_nz: bool,
) -> Form:
    (dtype, _), shape = _dtypes(rules, dtype_name, dtype_name), _shape(tiling, shape_info)
    lanes = block_lanes(dtype)
    needs = Needs(_widened_floats(dtype, shape) + lanes + _REDUCING, lanes, skips_padding_rows=True)
    tensors = {"dst": _Tensor(dtype, fed_by="src"), "src": _Tensor(dtype)}
    tensors |= dict.fromkeys(("sum", "max"), _Tensor(dtype, lanes, "src"))
    plan = rounds(rules, dtype, room, None, shape, needs)
    return _form(rules, plan, softmax_math.log_softmax, tensors, "log10 of softmax", is_nz=data_format_nz)


def _simple_softmax(
    rules: Rules,
    dtype_name: str,
    max_dtype_name: str,
    room: Room,
    tiling: Tiling,
    shape_info: ShapeInfo,
    reuse_source: bool,
    basic_block: bool,
    data_format_nz: bool,
    config: _Config,
) -> Form:
    (dtype, max_dtype), shape = _dtypes(rules, dtype_name, max_dtype_name), _shape(tiling, shape_info)
    lanes = block_lanes(max_dtype)
    row_floats = _widened_floats(dtype, shape) + (lanes if max_dtype.itemsize == 2 else 0)
    needs = Needs(row_floats, lanes, basic_block, skips_padding_rows=True)
    tensors = {"dst": _Tensor(dtype, fed_by="~src in_sum in_max"), "src": _Tensor(dtype)}
    tensors |= dict.fromkeys(("in_sum", "in_max"), _Tensor(max_dtype, lanes))
    plan = rounds(rules, dtype, room, Tiling(*tiling), shape, needs)
    return _form(rules, plan, softmax_math.simple_softmax, tensors, "exp(src - max) / sum", is_nz=data_format_nz)


def _flash_tensors(dtype: DType, max_dtype: DType, is_update: bool, divides: bool, spreads: bool) -> dict[str, _Tensor]:
    """The first version divides by the new sum, so the earlier sum reaches more of its results."""
    lanes, exp_lanes = (block_lanes(max_dtype), block_lanes(dtype)) if spreads else (1, 1)
    of_max, of_sum = ("src in_max", "src in_max in_sum") if is_update else ("src", "src")
    of_rest = of_sum if divides else of_max
    tensors = {
        "dst": _Tensor(dtype, fed_by=of_rest),
        "src": _Tensor(dtype),
        "sum": _Tensor(max_dtype, lanes, of_sum),
        "max": _Tensor(max_dtype, lanes, of_max),
    }
    if is_update:
        tensors["exp_max"] = _Tensor(dtype, exp_lanes, of_rest)
        tensors |= dict.fromkeys(("in_sum", "in_max"), _Tensor(max_dtype, lanes))
    return tensors


def _flash(
    rules: Rules,
    dtype_name: str,
    max_dtype_name: str,
    room: Room,
    tiling: Tiling,
    is_update: bool,
    shape_info: ShapeInfo,
    reuse_source: bool,
    basic_block: bool,
) -> Form:
    (dtype, max_dtype), shape = _dtypes(rules, dtype_name, max_dtype_name), _shape(tiling, shape_info)
    lanes = block_lanes(max_dtype)
    row_floats = 4 * lanes + 2 * shape.src_k if is_update else _widened_floats(dtype, shape) + lanes + _REDUCING
    plan = rounds(rules, dtype, room, Tiling(*tiling), shape, Needs(row_floats, lanes, basic_block and is_update))
    function = softmax_math.flash_update if is_update else softmax_math.softmax
    tensors = _flash_tensors(dtype, max_dtype, is_update, divides=True, spreads=True)
    return _form(rules, plan, function, tensors, "softmax")


def _flash_v2(
    rules: Rules,
    dtype_name: str,
    max_dtype_name: str,
    has_reduce_max: bool,
    room: Room,
    tiling: Tiling,
    shape_info: ShapeInfo,
    is_update: bool,
    reuse_source: bool,
    basic_block: bool,
    data_format_nz: bool,
    config: _Config,
) -> Form:
    (dtype, max_dtype), shape = _dtypes(rules, dtype_name, max_dtype_name), _shape(tiling, shape_info, config)
    lanes, spreads = block_lanes(max_dtype), config[3] != _WITHOUT_BRC
    if has_reduce_max and spreads:
        rules.report("with reduce_max it does nothing unless its config's mode is SOFTMAX_OUTPUT_WITHOUT_BRC")
    row_floats = _widened_floats(dtype, shape) + lanes + _REDUCING
    if dtype.itemsize == 2 and not basic_block and not _fixes_shape(config):
        row_floats += lanes
    needs = Needs(row_floats, lanes, basic_block and not _fixes_shape(config), bool(config[0]) and not has_reduce_max)
    tensors = _flash_tensors(dtype, max_dtype, is_update, divides=False, spreads=spreads)
    if has_reduce_max and is_update:
        tensors["reduce_max"] = _Tensor(max_dtype, 1, "src")
    function = softmax_math.flash_v2_update if is_update else softmax_math.flash_v2
    plan = rounds(rules, dtype, room, Tiling(*tiling), shape, needs)
    return _form(rules, plan, function, tensors, "exp(src - max)", is_nz=data_format_nz)


def _gradient(
    rules: Rules, dtype_name: str, room: Room, tiling: Tiling, shape: ShapeInfo, front: bool, basic: bool, is_nz: bool
) -> Form:
    dtype, _ = _dtypes(rules, dtype_name, dtype_name)
    lanes, is_half = block_lanes(dtype), dtype.itemsize == 2
    row_floats = (3 if is_half else 1) * shape.src_k + (1 if front and not is_half else 2) * lanes + _REDUCING
    plan = rounds(rules, dtype, room, Tiling(*tiling), shape, Needs(row_floats, lanes, basic))
    tensors = {
        "dst": _Tensor(dtype, lanes if front else None, "grad src"),
        "grad": _Tensor(dtype),
        "src": _Tensor(dtype),
    }
    if front:
        return _form(rules, plan, softmax_math.grad_front, tensors, "sum(grad * src)", is_nz=is_nz)
    return _form(rules, plan, softmax_math.grad, tensors, "(grad - sum(grad * src)) * src", is_nz=is_nz)


def _grad(
    rules: Rules,
    dtype_name: str,
    room: Room,
    tiling: Tiling,
    is_front: bool,
    shape_info: ShapeInfo,
    reuse_source: bool,
    data_format_nz: bool,
) -> Form:
    return _gradient(rules, dtype_name, room, tiling, _shape(tiling, shape_info), is_front, False, data_format_nz)


def _grad_front(
    rules: Rules,
    dtype_name: str,
    room: Room,
    tiling: Tiling,
    shape_info: ShapeInfo,
    basic_block: bool,
    data_format_nz: bool,
) -> Form:
    return _gradient(rules, dtype_name, room, tiling, _shape(tiling, shape_info), True, basic_block, data_format_nz)


def _caption(form: Form) -> str:
    roles = [operand.role for operand in form.operands]
    text = f"works out {form.params['computes']} on {rows_text(form)} in {{src}}, and writes it to {{dst}}."
    if "grad" in roles:
        text += " The gradient is {grad}."
    if "in_max" in roles:
        text += f" It {'carries on from' if 'max' in roles else 'takes'} the maxima {{in_max}} and the sums {{in_sum}}."
    if "max" in roles:
        text += " Each row's maximum goes to {max}, and its sum to {sum}."
    if "exp_max" in roles:
        text += " The factors that rescale earlier results go to {exp_max}."
    if form.params["tiling"] == "its own" and form.name != "LogSoftMax":
        text += " Its tiling struct is for another shape, so it works out its own."
    return text


def _fields(names: tuple[str, ...]) -> tuple[Field, ...]:
    return tuple(Field(name, "uint32", 0) for name in names)


_TILING = Struct("tiling", "SoftMaxTiling", _fields(Tiling._fields), in_cpp=True, python="SoftmaxTiling")
_LOG_TILING = replace(_TILING, type_name="LogSoftMaxTiling", python="")
_SHAPE = Struct(
    "shape_info",
    "SoftMaxShapeInfo",
    _fields(ShapeInfo._fields),
    optional=True,
    in_cpp=True,
    cpp_value="vizkit::rows_or(shape_info, src.GetShapeInfo())",
    python_value="steps.rows_or({}, src)",
)
_CONFIG_FIELDS = (Field("is_check_tiling", "bool", True), *_fields(("ori_src_m", "ori_src_k", "mode")))
_CONFIG = Struct("config", "SoftmaxConfig", _CONFIG_FIELDS, template=True, constant="SOFTMAX_DEFAULT_CFG", in_cpp=True)
_REUSE, _BASIC, _NZ = (Flag(name, template=True) for name in ("reuse_source", "basic_block", "data_format_nz"))
_DST, _SRC, _GRAD, _SCRATCH = Tensor("dst"), Tensor("src"), Tensor("grad"), Scratch()
_SUM, _MAX, _IN_SUM, _IN_MAX = (Tensor(name, "U") for name in ("sum", "max", "in_sum", "in_max"))
_FLASH = (_SUM, _MAX, _SRC, Tensor("exp_max"), _IN_SUM, _IN_MAX, _SCRATCH, _TILING)
_SOURCES = ("src", "grad", "in_sum", "in_max")


def _row(
    name: str, summary: str, build: Callable[..., Form], steps: int, *parameters: Parameter, **spelling: Any
) -> Instruction:
    tensors = [each.name for each in parameters if isinstance(each, Tensor)]
    options = [each.name for each in parameters if isinstance(each, Flag | Struct) and each.template]
    return library_call(
        name=name,
        summary=summary,
        operands={role: Use.SOURCE if role in _SOURCES else Use.RESULT for role in tensors}
        | {"temp_buffer": Use.SCRATCH},
        binding=Binding(parameters, template=" ".join(["T", *options]), **spelling),
        dtypes=Dtypes(FLOATS),
        build=build,
        wiring=Wiring.FIXED,
        overlap=Overlap.APART if name == "LogSoftMax" else Overlap.IDENTICAL_OR_APART,
        cost=Steps(steps),
        caption=_caption,
    )


# fmt: off
declare(
    _row("SoftMax", "each row's softmax; sum and max get a data block for each row", _softmax, 7,
         _DST, replace(_SUM, optional=True), replace(_MAX, optional=True), _SRC, _SCRATCH, _TILING, _SHAPE,
         _REUSE, _BASIC, _NZ, _CONFIG,
         python="softmax", python_names="dst sum max src tiling temp_buffer reuse_source basic_block data_format_nz",
         left_out=("", "temp_buffer", "sum max data_format_nz", "sum max data_format_nz temp_buffer")),
    _row("LogSoftMax", "the logarithm to base 10, not base e, of each row's softmax", _log_softmax, 9,
         _DST, Tensor("sum"), Tensor("max"), _SRC, Scratch(optional=False), _LOG_TILING, _SHAPE, _REUSE, _NZ,
         python="log_softmax"),
    _row("SimpleSoftMax", "dst = exp(src - in_max) / in_sum", _simple_softmax, 3,
         _DST, _IN_SUM, _IN_MAX, _SRC, _SCRATCH, _TILING, _SHAPE, _REUSE, _BASIC, _NZ, _CONFIG,
         python="simple_softmax"),
    _row("SoftmaxFlash", "a softmax that, with is_update, carries on from earlier columns' maxima and sums", _flash, 9,
         _DST, *_FLASH, Flag("is_update"), _SHAPE, _REUSE, _BASIC),
    _row("SoftmaxFlashV2", "as SoftmaxFlash, but dst and exp_max are not divided by the sum", _flash_v2, 6,
         _DST, Tensor("reduce_max", "U", optional=True), *_FLASH, _SHAPE, Flag("is_update", template=True),
         _REUSE, _BASIC, _NZ, _CONFIG, python="softmax_flash_v2"),
    _row("SoftmaxGrad", "dst = (grad - sum(grad * src)) * src by rows; with is_front, only the sums", _grad, 6,
         _DST, _GRAD, _SRC, _SCRATCH, _TILING, Flag("is_front"), _SHAPE, _REUSE, _NZ),
    _row("SoftmaxGradFront", "each row's sum(grad * src), as a data block", _grad_front, 3,
         _DST, _GRAD, _SRC, _SCRATCH, _TILING, _SHAPE, _BASIC, _NZ),
)
# fmt: on
