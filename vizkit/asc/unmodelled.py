"""What to say about a name that the kernel language lacks."""

import difflib
from collections.abc import Iterable

from vizkit.errors import InputError


class NotModelled(InputError, AttributeError):
    """Also an AttributeError, so that hasattr and the import of a submodule work as usual."""


# Real names, so that none is taken for a typo. docs/kernel-api.md has the same table.
UNMODELLED = {
    "the cube unit": "adv mmad mmad_with_sparse load_data load_data_with_sparse load_data_with_transpose fixpipe "
    "init_const_value load_image_to_local",
    "sorting": "sort sort32 mrg_sort mrg_sort4 rp_sort16 proposal_concat proposal_extract concat extract",
    "library maths": "power sigmoid tanh sign floor ceil round sin cos erf gelu softmax broadcast",
    "fused casts": "cast_deq add_deq_relu add_relu_cast sub_relu_cast mul_cast",
    "other vector instructions": "scatter gatherb repeat_reduce_sum bilinear_interpolation",
    "special registers": "get_cmp_mask set_cmp_mask get_acc_val set_atomic_type get_system_cycle get_arch_version",
    "signals between cores": "ib_set ib_wait cross_core_set_flag cross_core_wait_flag notify_next_block wait_pre_block",
    "other ways to hold tensors": "TBufPool LocalMemAllocator LocalTensorAuto ListTensorDesc TensorDesc ShapeInfo",
    "other copies": "Nd2NzParams SliceInfo DataCopyEnhancedParams",
    "debugging and inline C++": "dump_tensor trap inline",
    "other types": "float64 double void",
}
# Ascend C spellings that differ from the Python one by more than case and underscores.
_RENAMED = {
    "and": "bitwise_and",
    "or": "bitwise_or",
    "not": "bitwise_not",
    "compares": "compare_scalar",
    "arange": "arith_progression",
    "fill": "init_global_memory",
    "muladdrelu": "fused_mul_add_relu",
    "disabledmaatomic": "set_atomic_none",
    "getsysworkspaceptr": "get_sys_workspace",
    "gettaskration": "get_task_ratio",
    "float": "float32",
}


def _key(name: str) -> str:
    return name.removesuffix("_t").replace("_", "").lower()


def refusal(owner: str, name: str, names: Iterable[str]) -> NotModelled:
    """`owner` is how the kernel writes the module or class, and `names` is what that has."""
    public = {_key(each): each for each in names if not each.startswith("_")}
    key = _key(name)
    if spelling := public.get(_key(_RENAMED.get(key, name)), public.get(key)):
        return NotModelled(f"{owner}.{name} is spelled {owner}.{spelling} in Python.")
    message = f"vizkit does not model {owner}.{name}"
    for topic, listed in UNMODELLED.items():
        if key in map(_key, listed.split()):
            return NotModelled(f"{message} ({topic}). docs/kernel-api.md lists what it does.")
    if close := difflib.get_close_matches(key[:100], public, n=3, cutoff=0.7):
        return NotModelled(f"{message}. Did you mean {' or '.join(public[each] for each in close)}?")
    return NotModelled(f"{message}. docs/kernel-api.md lists what it does.")
