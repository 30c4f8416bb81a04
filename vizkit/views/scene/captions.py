"""Each instruction in plain English.

In a template, `$name` is one of `_PHRASES` or else one of the form's parameters, and is filled in here. The player
fills in what changes from step to step: `{scalar}`, and operand N's bytes and buffer as `{placeN}` and `{nameN}`.
"""

from collections.abc import Callable
from string import Template

from vizkit.analysis.words import counted
from vizkit.isa import Bursts, Form

_WRITES = ", and writes $lanes to {place0}."
_COPY = "copies $payload from {place1} $towards {place0}$copy_details."
_AWAIT_FREED = "makes $target wait until $source has finished with the freed slot {name0}."

CAPTIONS = {
    "Add": "adds {place1} and {place2}" + _WRITES,
    "Sub": "subtracts {place2} from {place1}" + _WRITES,
    "Mul": "multiplies {place1} by {place2}" + _WRITES,
    "Div": "divides {place1} by {place2}" + _WRITES,
    "Max": "takes the larger of {place1} and {place2}" + _WRITES,
    "Min": "takes the smaller of {place1} and {place2}" + _WRITES,
    "Adds": "adds {scalar} to {place1}" + _WRITES,
    "Muls": "multiplies {place1} by {scalar}" + _WRITES,
    "Maxs": "takes the larger of {place1} and {scalar}" + _WRITES,
    "Mins": "takes the smaller of {place1} and {scalar}" + _WRITES,
    "Exp": "takes the exponential of {place1}" + _WRITES,
    "Ln": "takes the natural logarithm of {place1}" + _WRITES,
    "Sqrt": "takes the square root of {place1}" + _WRITES,
    "Rsqrt": "takes 1 over the square root of {place1}" + _WRITES,
    "Reciprocal": "takes 1 over {place1}" + _WRITES,
    "Abs": "takes the absolute value of {place1}" + _WRITES,
    "Relu": "turns the negative values of {place1} to 0" + _WRITES,
    "LeakyRelu": "multiplies the negative values of {place1} by {scalar}" + _WRITES,
    "AddRelu": "adds {place1} and {place2} into {place0}, turning negative sums to 0.",
    "SubRelu": "subtracts {place2} from {place1} into {place0}, turning negative results to 0.",
    "And": "takes the bitwise AND of {place1} and {place2}" + _WRITES,
    "Or": "takes the bitwise OR of {place1} and {place2}" + _WRITES,
    "Not": "flips every bit of {place1}" + _WRITES,
    "ShiftLeft": "shifts the bits of {place1} left by {scalar}" + _WRITES,
    "ShiftRight": "shifts the bits of {place1} right by {scalar}$shift_rounding" + _WRITES,
    "Duplicate": "fills $lanes of {place0} with {scalar}.",
    "Copy": "copies $lanes within UB, from {place1} to {place0}.",
    "Axpy": "multiplies {place1} by {scalar}, and adds that to {place0}.",
    "MulAddDst": "multiplies {place1} by {place2}, and adds that to {place0}.",
    "FusedMulAdd": "multiplies {place0} by {place1} and adds {place2}, in place.",
    "FusedMulAddRelu": "multiplies {place0} by {place1}, adds {place2} and turns negatives to 0, in place.",
    "Cast": "converts {place1} to $dtype in {place0}$rounding.",
    "StoreAlign": "packs the low bits of each $src_dtype in {place1} into {place0}, as $dtype.",
    "Compare": "tests {place1} $comparison {place2}, and writes a bit for each lane to {place0}.",
    "CompareScalar": "tests {place1} $comparison {scalar}, and writes a bit for each lane to {place0}.",
    "Select": "takes {place2} where $selecting_bit, else $otherwise, into {place0}.",
    "GatherMask": "keeps $kept_lanes, and packs them into {place0}.",
    "Gather": "picks $values from {name1} at the byte offsets in {place2}$base, into {place0}.",
    "Brcb": "repeats each value of {place1} across a 32-byte data block of {place0}.",
    "Transpose": "transposes the 16 × 16 matrix in {place1} into {place0}.",
    "TransDataTo5HD": "turns the columns of 16 data blocks of {name1} into rows of {name0}, in $repeats.",
    "WholeReduceSum": "adds up each repeat of {place1}, and writes $sums to {place0}.",
    "WholeReduceMax": "finds each repeat's maximum in {place1}, and writes $found to {place0}.",
    "WholeReduceMin": "finds each repeat's minimum in {place1}, and writes $found to {place0}.",
    "BlockReduceSum": "adds up each 32-byte data block of {place1}, and writes $sums to {place0}.",
    "BlockReduceMax": "finds the maximum of each 32-byte data block of {place1}" + _WRITES,
    "BlockReduceMin": "finds the minimum of each 32-byte data block of {place1}" + _WRITES,
    "PairReduceSum": "adds each pair of neighbours in {place1}, and writes $sums to {place0}.",
    "ReduceSum": "adds up $source_lanes of {place1}, and writes the sum to {place0}.",
    "ReduceMax": "finds the maximum of {place1}, and writes $found to {place0}.",
    "ReduceMin": "finds the minimum of {place1}, and writes $found to {place0}.",
    "CreateVecIndex": "is asked to fill a tensor with $dtype values that count up by 1.",
    "ArithProgression": "is asked to fill a tensor with evenly spaced $dtype values.",
    "DataCopy": _COPY,
    "DataCopyPad": _COPY,
    "GetValue": "reads {scalar} from {place0}.",
    "SetValue": "writes {scalar} to {place0}.",
    "DataCacheCleanAndInvalid": "writes back and drops $cache_part.",
    "InitBuffer": "reserves $slots in UB, at {name0}.",
    "InitSlot": "marks {name0} as free, so that its first use need not wait.",
    "AllocTensor": "takes the free slot {name0}, to fill it.",
    "EnQue": "puts {name0} in its queue, for the next pipe to use once it is filled.",
    "DeQue": "takes {name0} from its queue, waiting until it is filled.",
    "FreeTensor": "gives {name0} back, so that it can be filled again.",
    "FreeAllEvent": _AWAIT_FREED,
    "AwaitFreed": _AWAIT_FREED,
    "Reset": "hands out UB from address 0 again, $draining.",
    "Destroy": "ends the TPipe, $draining.",
    "SetFlag": "sets flag $event_id, which tells $target when $source has finished its work so far.",
    "WaitFlag": "makes $target wait for flag $event_id from $source.",
    "PipeBarrier": "lets $source finish its work before more is started.",
    "SyncAll": "waits until $meeting reached this line.",
    "SetMaskCount": "turns counter mode on: the mask is now the total number of elements.",
    "SetMaskNorm": "puts the mask in normal mode, where it picks the lanes of each repeat.",
    "SetVectorMask": "sets the vector mask to $mask_value.",
    "ResetMask": "turns every lane of the vector mask on.",
    "SetDeqScale": "sets the scale of later casts from int32 to float16 to $scale.",
    "SetPadValue": "sets the value that later copies pad with to $padding_value.",
    "SetAtomicAdd": "makes later copies to GM add their $dtype values to what is there.",
    "SetAtomicMax": "makes later copies to GM keep the larger of the old and the new $dtype value.",
    "SetAtomicMin": "makes later copies to GM keep the smaller of the old and the new $dtype value.",
    "SetAtomicNone": "turns atomics off, so that later copies to GM overwrite what is there.",
    "InitSocState": "turns atomics off, and puts the mask in normal mode with every lane on.",
    "Stop": "stops at this line, and cannot go on.",
    "UseUnset": "uses a variable that was never given a value.",
}
UNDEFINED_READ = "reads {place0}, which holds no defined value."

_COMPARISONS = {"LT": "<", "GT": ">", "EQ": "=", "LE": "≤", "GE": "≥", "NE": "≠"}
_ROUNDINGS = {
    "CAST_NONE": "to nearest",
    "CAST_RINT": "half to even",
    "CAST_FLOOR": "down",
    "CAST_CEIL": "up",
    "CAST_ROUND": "half away from 0",
    "CAST_TRUNC": "towards 0",
    "CAST_ODD": "to odd",
}
_PATTERNS = {
    1: "the even lanes",
    2: "the odd lanes",
    3: "lanes 0, 4, 8, …",
    4: "lanes 1, 5, 9, …",
    5: "lanes 2, 6, 10, …",
    6: "lanes 3, 7, 11, …",
}
_ORDERS = {
    "ORDER_VALUE_INDEX": "it, then its index,",
    "ORDER_INDEX_VALUE": "its index, then it,",
    "ORDER_ONLY_VALUE": "it",
    "ORDER_ONLY_INDEX": "only its index",
}
_ATOMICS = {"add": "adding", "max": "keeping the larger", "min": "keeping the smaller"}


def caption(form: Form) -> str:
    """An instruction that `CAPTIONS` lacks raises KeyError: there is no default sentence."""
    template = Template(CAPTIONS[form.name])
    fields = template.get_identifiers()
    return template.substitute(
        {name: _PHRASES[name](form) if name in _PHRASES else form.params[name] for name in fields}
    )


def _payload(form: Form) -> str:
    src = form.operands[1]
    return f"{counted(src.lanes, f'{src.dtype.name} value')} ({src.layout.nbytes:,} B)"


def _copy_details(form: Form) -> str:
    dst, src = form.operands
    text = ""
    if isinstance(src.layout, Bursts) and src.layout.count > 1:
        text += f", in {src.layout.count:,} bursts"
    if dst.payload is not None:
        text += f", with {dst.layout.nbytes - dst.payload.nbytes:,} B of padding"
    if "padding_value" in form.params:
        text += f" set to {form.params['padding_value']:g}"
    if "atomic" in form.params:
        text += f", atomically {_ATOMICS[form.params['atomic']]}"
    if "dropped_bytes" in form.params:
        text += f". The last {form.params['dropped_bytes']} B fill no data block, and are dropped"
    return text


def _rounding(form: Form) -> str:
    mode, (dst, src) = form.params["round_mode"], form.operands
    if "deq_scale" in form.params:
        return f", scaled by {form.params['deq_scale']:g}"
    widens = dst.dtype.itemsize > src.dtype.itemsize and (dst.dtype.floating or not src.dtype.floating)
    if widens or not (dst.dtype.floating or src.dtype.floating):
        return f", with no rounding ({mode})"
    whole = " to whole numbers," if dst.dtype is src.dtype else ""
    return f",{whole} rounding {_ROUNDINGS[mode]} ({mode})"


def _kept_lanes(form: Form) -> str:
    share = f"{form.params['kept']:,} of {form.operands[1].lanes:,}"
    if "pattern_bits" in form.params:
        return f"the lanes of {{place1}} whose bit in {{name2}} is 1 ({share})"
    pattern = form.params["pattern"]
    return f"{_PATTERNS.get(pattern, 'all lanes')} of {{place1}} (pattern {pattern}: {share})"


def _selecting_bit(form: Form) -> str:
    reused = form.params["sel_mode"] == "VSEL_CMPMASK_SPR"
    return "{name1} has a 1 bit (reused each repeat)" if reused else "{name1} has a 1 bit"


def _found(form: Form) -> str:
    if "order" in form.params:
        return _ORDERS[form.params["order"]]
    return _ORDERS["ORDER_VALUE_INDEX" if form.params["cal_index"] else "ORDER_ONLY_VALUE"]


def _pipe(form: Form, end: str) -> str:
    pipe = getattr(form.sync, end)
    return "every pipe" if pipe == "ALL" else f"the {pipe} pipe"


def _meeting(form: Form) -> str:
    cores = form.params.get("used_cores")
    return "every core has" if cores is None else "core 0 has" if cores == 1 else f"the first {cores:,} cores have"


def _mask_value(form: Form) -> str:
    mask = form.params["mask"]
    return f"{mask:,}" if isinstance(mask, int) else f"the bits {mask_words(mask)}"


def mask_words(mask: tuple[int, ...]) -> str:
    return f"[{', '.join(f'{word % (1 << 64):#x}' for word in mask)}]"


def _cache_part(form: Form) -> str:
    return "the scalar unit's whole data cache" if form.params["entire"] else "a 64-byte cache line of {name0}"


_PHRASES: dict[str, Callable[[Form], str]] = {
    "lanes": lambda form: counted(form.operands[0].lanes, "lane"),
    "values": lambda form: counted(form.operands[0].lanes, "value"),
    "sums": lambda form: counted(form.operands[0].lanes, "sum"),
    "source_lanes": lambda form: counted(form.operands[1].lanes, "lane"),
    "repeats": lambda form: counted(form.params["repeat_times"], "repeat"),
    "shift_rounding": lambda form: " with rounding" if "round_en" in form.params else "",
    "rounding": _rounding,
    "comparison": lambda form: _COMPARISONS[form.params["cmp_mode"]],
    "selecting_bit": _selecting_bit,
    "otherwise": lambda form: "{scalar}" if form.scalar else "{place3}",
    "kept_lanes": _kept_lanes,
    "base": lambda form: f" plus {form.params['src_base']:,}" if form.params["src_base"] else "",
    "found": _found,
    "payload": _payload,
    "towards": lambda form: "out to" if form.kind == "copy_out" else "into",
    "copy_details": _copy_details,
    "cache_part": _cache_part,
    "slots": lambda form: f"{counted(form.params['num'], 'slot')} of {form.params['len']:,} B",
    "draining": lambda form: "once all pipes have finished" if form.sync else "without waiting for all pipes",
    "source": lambda form: _pipe(form, "source"),
    "target": lambda form: _pipe(form, "target"),
    "meeting": _meeting,
    "mask_value": _mask_value,
}
