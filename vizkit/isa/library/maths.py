"""The library's lane-by-lane calls, as a table. The scratch and the steps are those of the vendor's A2 library."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from vizkit.isa import lane_math
from vizkit.isa.binding import Binding, Field, Flag, Number, Pairing, Parameter, Scalar, Scratch, Struct, Tensor
from vizkit.isa.captions import Caption, writes
from vizkit.isa.costs import Steps
from vizkit.isa.declaration import Instruction, declare
from vizkit.isa.form import Form
from vizkit.isa.lane_math import Compute, on_bits
from vizkit.isa.library import functions, lane_forms
from vizkit.isa.library.calls import library_call
from vizkit.isa.library.functions import widely
from vizkit.isa.library.lane_forms import NONE, Method, Pieces
from vizkit.isa.parts import FLOATS, Dtypes, Overlap, Use, Wiring
from vizkit.machine.dtypes import float32

_DST, _SRC, _SRC0, _SRC1 = (Tensor(name) for name in ("dst", "src", "src0", "src1"))
_COUNT, _PAIR_COUNT = Number("count", size_of="src"), Number("count", size_of="src0 src1")
_REUSE = Flag("is_reuse_source", template=True)
_WITH_COUNT = ("", "temp_buffer")  # the overloads of a call that C++ must give a count


def _config(name: str) -> Struct:
    fields = (Field("is_reuse_source", "bool", False),)
    return Struct("config", f"{name}Config", fields, template=True, constant=f"DEFAULT_{name.upper()}_CONFIG")


def _takes(*parameters: Parameter, **options: Any) -> Binding:
    return Binding((_DST, *parameters), **options)


_ONE = _takes(_SRC, Scratch(), _COUNT, _REUSE)
_TWO = _takes(_SRC0, _SRC1, Scratch(), _PAIR_COUNT, _REUSE)
_COUNTED = replace(_ONE, left_out=_WITH_COUNT)
_BOUNDED = _takes(_SRC, Scratch(), Scalar("scalar"), _COUNT, _REUSE, left_out=_WITH_COUNT)
_MODES = Flag("high_precision", template=True), Flag("high_performance", template=True)
_GELU = _takes(_SRC, Scratch(), _COUNT, *_MODES, left_out=_WITH_COUNT)
_POWER = _takes(Tensor("src0", or_scalar=True), Tensor("src1", or_scalar=True), Scratch(), _PAIR_COUNT, _REUSE)
_EXP = _takes(
    _SRC, Scratch(), Number("count"), Number("taylor_expand_level", template=True), _REUSE, left_out=_WITH_COUNT
)
_AXPY = _takes(
    Tensor("src", "U"), Scalar("scalar", "U"), Scratch(), _COUNT, _REUSE, left_out=("",), pairing=Pairing.MAY_WIDEN
)
_SWIGLU = _takes(_SRC0, _SRC1, Scalar("scalar", "float32"), Scratch(), _PAIR_COUNT, _REUSE, python="swiglu")
_RINT = _takes(_SRC, Scratch(), _COUNT, _config("Rint"), template="config T", left_out=_WITH_COUNT)
_BOUNDS = Tensor("min", or_scalar=True), Tensor("max", or_scalar=True, in_call=True)
_CLAMP = _takes(_SRC, *_BOUNDS, _COUNT, _config("Clamp"), template="config T", left_out=("",))
_FLOATS = Dtypes(FLOATS)


def _row(
    name: str,
    summary: str,
    caption: Caption,
    steps: int,
    method: Method,
    binding: Binding = _ONE,
    build: Callable[..., Form] = lane_forms.ordinary,
    *,
    dtypes: Dtypes = _FLOATS,
    overlap: Overlap = Overlap.APART,
    dst: Use = Use.RESULT,
) -> Instruction:
    uses = {Tensor: Use.SOURCE, Scratch: Use.SCRATCH, Scalar: Use.SCALAR}
    return library_call(
        name=name,
        summary=summary,
        operands={each.name: uses[type(each)] for each in binding.parameters if type(each) in uses} | {"dst": dst},
        binding=binding,
        dtypes=dtypes,
        build=partial(build, method),
        wiring=Wiring.LANE_BY_LANE,
        overlap=overlap,
        cost=Steps(steps),
        caption=writes(caption) if isinstance(caption, str) else caption,
    )


def _function(
    name: str,
    words: str,
    compute: Compute,
    steps: int,
    half: Pieces,
    single: Pieces = NONE,
    reusing: Pieces | None = None,
    binding: Binding = _ONE,
    **method: Any,
) -> Instruction:
    """One source, whose lanes go through a function of a real number."""
    chosen = Method(widely(compute), half, single, reusing, **method)
    return _row(name, f"the {words} of src", f"takes the {words} of {{src}}", steps, chosen, binding)


def _rounding(name: str, how: str, compute: Compute, half: Pieces, binding: Binding, overlap: Overlap) -> Instruction:
    method = Method(widely(compute), half, after=())
    return _row(name, f"src rounded {how}", f"rounds {{src}} {how}", 2, method, binding, overlap=overlap)


def _gelu(name: str, summary: str, compute: Compute, steps: int, pieces: int) -> Instruction:
    method = Method(widely(compute), Pieces(pieces, 3, lane_bytes=2), Pieces(pieces, 3))
    caption = f"applies the {name} activation to {{src}}"
    return _row(name, summary, caption, steps, method, _GELU, lane_forms.gelu, overlap=_IN_PLACE)


def _operand_or(role: str, number: str, form: Form) -> str:
    return f"{{{role}}}" if any(operand.role == role for operand in form.operands) else number


def _power_caption(form: Form) -> str:
    base, exponent = (_operand_or(role, "{scalar}", form) for role in ("src0", "src1"))
    return writes(f"raises {base} to the power of {exponent}")


def _clamp_caption(form: Form) -> str:
    low, high = _operand_or("min", "{scalar}", form), _operand_or("max", f"{form.params.get('max', 0):g}", form)
    return writes(f"keeps {{src}} between {low} and {high}")


_packed = partial(Pieces, packed=True)
_IN_PLACE = Overlap.IDENTICAL_OR_APART
_NEAREST = "to the nearest whole number, or to the even one of two"
_REREADS: dict[str, Any] = {"rereads": "src", "half_rereads": True}

# After a function's steps come its pieces of scratch: for float16, for float32, and for float32 with isReuseSource.
# fmt: off
declare(
    _function("Sin", "sine", np.sin, 27, Pieces(4, 8), Pieces(3, 3), Pieces(2, 2)),
    _function("Cos", "cosine", np.cos, 34, Pieces(4, 8), Pieces(3, 3), Pieces(2, 2)),
    _function("Tan", "tangent", np.tan, 33, _packed(5, 10), _packed(4, 4)),
    _function("Asin", "inverse sine", np.arcsin, 56, Pieces(3, 6), Pieces(2, 2), **_REREADS),
    _function("Acos", "inverse cosine", np.arccos, 58, Pieces(3, 6), Pieces(2, 2), **_REREADS),
    _function("Atan", "inverse tangent", np.arctan, 77, Pieces(6, 12), Pieces(5, 5)),
    _function("Sinh", "hyperbolic sine", np.sinh, 6, Pieces(2, 4), Pieces(1, 1)),
    _function("Cosh", "hyperbolic cosine", np.cosh, 5, Pieces(3, 6), Pieces(2, 2)),
    _function("Tanh", "hyperbolic tangent", np.tanh, 7, Pieces(2, 4), Pieces(1, 1)),
    _function("Asinh", "inverse hyperbolic sine", np.arcsinh, 11, _packed(3, 3), _packed(3, 3)),
    _function("Acosh", "inverse hyperbolic cosine", np.arccosh, 7, _packed(2, 2), _packed(1, 1)),
    _function("Atanh", "inverse hyperbolic tangent", np.arctanh, 6, _packed(2, 4), _packed(1, 1)),
    _function("Erf", "error function", functions.erf, 24, Pieces(4, 8), Pieces(3, 3)),
    _function("Erfc", "complementary error function", functions.erfc, 40, Pieces(6, 16), Pieces(5, 7)),
    _function("Lgamma", "logarithm of the gamma function's magnitude", functions.lgamma, 150,
              Pieces(13, 26), Pieces(8, 8), Pieces(7, 7), binding=_COUNTED),
    _function("Log2", "base-2 logarithm", np.log2, 2, Pieces(1, 1)),
    _function("Frac", "fractional part", functions.frac, 2, Pieces(2, 4), rereads="src"),
    _row("Sigmoid", "the sigmoid of src", "takes the sigmoid of {src}", 5,
         Method(functions.stepwise_sigmoid, Pieces(1, 1, lane_bytes=2), Pieces(1, 1), None, before=("V",)), _ONE),
    _rounding("Floor", "down", np.floor, Pieces(1, 2), _COUNTED, Overlap.APART),
    _rounding("Ceil", "up", np.ceil, Pieces(1, 2), _COUNTED, Overlap.APART),
    _rounding("Round", _NEAREST, np.rint, Pieces(1, 1), _COUNTED, _IN_PLACE),
    _rounding("Trunc", "towards zero", np.trunc, Pieces(1, 2), _ONE, _IN_PLACE),
    _gelu("Gelu", "GELU, by the approximation with tanh", functions.gelu, 13, 2),
    _gelu("FasterGelu", "src * sigmoid(1.702 * src)", functions.faster_gelu, 4, 1),
    _gelu("FasterGeluV2", "GELU, by a clipped parabola", functions.faster_gelu_v2, 13, 3),
    _row("Log10", "the base-10 logarithm of src", "takes the base-10 logarithm of {src}", 2,
         Method(widely(np.log10)), _takes(_SRC, _COUNT, _REUSE), lane_forms.without_scratch),
    _row("Sign", "1, -1 or 0, by the sign of src", "takes the sign of {src}", 8,
         Method(widely(functions.sign), Pieces(3, 3, lane_bytes=2), Pieces(3, 3), **_REREADS),
         dtypes=Dtypes(FLOATS, "int64")),
    _row("Silu", "src * sigmoid(src)", "multiplies {src} by its sigmoid", 4,
         Method(widely(functions.swish), **_REREADS),
         _takes(_SRC, _COUNT, _REUSE, left_out=("",)), lane_forms.without_scratch),
    _row("Swish", "src * sigmoid(scalar * src)", "multiplies {src} by the sigmoid of {scalar} times itself", 4,
         Method(widely(functions.swish), **_REREADS),
         _takes(_SRC, Number("count"), Scalar("scalar"), _REUSE), lane_forms.without_scratch),
    _row("SwiGLU", "src0 * src1 * sigmoid(scalar * src1)", "multiplies {src0} by the Swish of {src1}", 5,
         Method(widely(functions.swiglu), Pieces(3, 6), rereads="src0 src1", scalar=float32), _SWIGLU),
    _row("GeGLU", "src0 * GELU(src1)", "multiplies {src0} by the GELU of {src1}", 8,
         Method(widely(functions.geglu), _packed(2, 4), rereads="src0 src1"), replace(_TWO, python="geglu")),
    _row("ReGlu", "src0 * max(src1, 0)", "multiplies {src0} by the ReLU of {src1}", 2,
         Method(widely(functions.reglu), Pieces(3, 6), rereads="src0"),
         replace(_TWO, python="reglu", left_out=_WITH_COUNT), dtypes=Dtypes(f"{FLOATS} bfloat16")),
    _row("Fmod", "src0 - trunc(src0 / src1) * src1", "takes the remainder of {src0} divided by {src1}", 4,
         Method(functions.fmod, Pieces(4, 8), rereads="src0 src1", before=("V",)), _TWO),
    _row("Xor", "the exclusive or of the bits of src0 and src1", "takes the exclusive or of {src0} and {src1}", 4,
         Method(on_bits(np.bitwise_xor), Pieces(1, 1, lane_bytes=2), rereads="src0 src1", half_rereads=True), _TWO,
         dtypes=Dtypes("int16 uint16")),
    _row("Power", "src0 to the power of src1, either of which may be a scalar", _power_caption, 40,
         Method(functions.power, Pieces(7, 8, head=256), Pieces(4, 5, head=256), rereads="src1", before=("V",)),
         _POWER, lane_forms.power, dtypes=Dtypes(f"{FLOATS} int32", "bfloat16 int8 uint8 int16 uint16 uint32")),
    _row("adv.Exp", "e to the power of src, by a Taylor series unless the level is 0",
         "takes the exponential of {src}", 30,
         Method(widely(np.exp), Pieces(4, 4), Pieces(3, 3), Pieces(2, 2)), _EXP, lane_forms.exp),
    _row("adv.Axpy", "dst += src * scalar, in float32", "adds {src} times {scalar} to what is there", 4,
         Method(widely(functions.axpy), Pieces(2, 4)), _AXPY, lane_forms.axpy, dst=Use.UPDATED),
    _row("ClampMin", "src, or the scalar where that is larger", "raises {src} to at least {scalar}", 1,
         Method(lane_math.maximum, NONE, after=()), _BOUNDED),
    _row("ClampMax", "src, or the scalar where that is smaller", "lowers {src} to at most {scalar}", 1,
         Method(lane_math.minimum, NONE, after=()), _BOUNDED),
    _row("Clamp", "src, kept between min and max, which are tensors or scalars", _clamp_caption, 2,
         Method(np.clip), _CLAMP, lane_forms.clamp,
         dtypes=Dtypes("", f"{FLOATS} bfloat16 int8 uint8 int16 uint16 int32 uint32 int64 uint64")),
    _row("Rint", f"src rounded {_NEAREST}", f"rounds {{src}} {_NEAREST}", 1,
         Method(widely(np.rint)), _RINT, lane_forms.rint, dtypes=Dtypes("", FLOATS)),
)
