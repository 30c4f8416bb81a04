"""Runs a user's kernel as an operator is run: its tiler function turns shapes into the rest of the launch."""

import copy
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from vizkit.errors import CodeError, InputError, RefusedInputError, nearest
from vizkit.inputs.chip_text import choose_chip
from vizkit.inputs.samples import Given, Sample
from vizkit.inputs.tensor_specs import Empty
from vizkit.inputs.tensor_text import names_a_tensor
from vizkit.inputs.value_text import whole_number
from vizkit.launching.expecting import too_large_to_compare
from vizkit.launching.overrides import laid_over
from vizkit.machine import chips
from vizkit.sim.arguments import as_tensor, checked_seed, chosen_blocks, parameters_of, read_argument
from vizkit.sim.compiled import CompiledKernel, launch_either
from vizkit.sim.edited_modules import refuse_edited
from vizkit.sim.exits import exit_is_an_error
from vizkit.trace import Recording, Tiling

Function = Callable[..., Any]
Values = dict[str, Any]


def run_kernel(
    kernel: Any,
    values: Mapping[str, Any],
    *,
    tiler: Function | None = None,
    reference: Function | None = None,
    chip: chips.Chip | str | None = None,
    seed: int = 0,
    tiling: Any = None,
    tiling_key: int | None = None,
    block_dim: int | None = None,
    **options: Any,
) -> Recording:
    """The kernel, the tiler and the reference each get those of the values that they name. `options` are launch's."""
    machine, parameters = choose_chip(chip), parameters_of(kernel)
    with _refusing_the_input():
        values = {
            name: read_argument(name, value) if names_a_tensor(value) else value for name, value in values.items()
        }
    taken = [*parameters, *(name for each in (tiler, reference) if each for name in parameters_of(each))]
    for name in values:
        if name not in taken:
            raise InputError(f"{kernel.__name__} has no parameter {name!r}. {nearest(name, taken)}")
    if tiling_key is not None and "tiling_key" not in parameters:
        raise InputError(f"{kernel.__name__} has no tiling key. To pass it one, name a parameter tiling_key.")

    seed = checked_seed(seed)
    tensors = {name: tensor for name, value in values.items() if (tensor := as_tensor(name, value, seed))}
    shapes = {**values, **{name: tensor.spec for name, tensor in tensors.items()}, "chip": machine}
    arguments = {name: value for name, value in values.items() if name in parameters}
    arguments |= {name: each.contents for name, each in tensors.items() if name in parameters and each.contents}
    decided = _decided(tiler, shapes) if tiler else {}
    arguments |= decided

    if isinstance(kernel, CompiledKernel) and kernel.tiling_parameter:
        arguments, launched = _with_struct(kernel, arguments, tiling, tiling_key, block_dim)
    else:
        arguments, launched = _with_fields(kernel, arguments, decided, tiling, tiling_key, block_dim)

    if decided and launched["block_dim"] == decided["block_dim"] and not 1 <= decided["block_dim"] <= chips.MAX_CORES:
        raise CodeError(
            f"The tiler chose {decided['block_dim']:,} blocks, but block_dim must be from 1 to {chips.MAX_CORES:,}. "
            "For a small input, round the number of blocks up."
        )

    def expected() -> Mapping[str, Any]:
        assert reference is not None
        arrays = {name: tensor.contents.array() for name, tensor in tensors.items() if tensor.contents}
        outputs = [name for name, value in arguments.items() if isinstance(value, Empty)]
        result = _call(reference, "reference", {**arguments, **values, **arrays})
        if result is None or (isinstance(result, Mapping) and not result):
            raise CodeError(
                "The reference returned nothing to compare with. Return an array, or a dict by output name."
            )
        return {outputs[0]: result} if len(outputs) == 1 and not isinstance(result, Mapping) else result

    count, traced = chosen_blocks(launched["block_dim"], options.get("blocks"))
    specs = [value.spec for value in arguments.values() if isinstance(value, Empty | Given | Sample)]
    excuse = too_large_to_compare(sum(spec.nbytes for spec in specs)) if reference and len(traced) < count else ""
    options |= {"expected": expected} if reference and not excuse else {}
    options |= {} if options.get("blocks") is None else {"blocks": traced}  # an iterator has been used up
    recording = launch_either(kernel, arguments, chip=machine, seed=seed, **launched, **options)
    recording.notes += (excuse,) * bool(excuse)
    return recording


def _with_fields(
    kernel: Function, arguments: Values, decided: Values, tiling: Any, key: int | None, block_dim: int | None
) -> tuple[Values, Values]:
    """The arguments and launch options of a kernel that takes its tiling fields as parameters."""
    parameters = parameters_of(kernel)
    fields = {name: value for name, value in decided.items() if _is_numbers(value)}
    if not decided and tiling is not None:  # with no tiler, it may fill any parameter that is still open
        fields = {name: None for name in parameters if name not in arguments}
    has_key = fields.get("tiling_key") is not None or key is not None
    chosen = fields.pop("tiling_key", None) or 0, fields.pop("block_dim", None) or arguments.get("block_dim", 1)
    used, notes = laid_over(Tiling(*chosen, fields), tiling, key, block_dim, by_tiler=bool(decided))
    given = {name: value for name, value in used.fields.items() if value is not None}
    arguments = arguments | given | {"block_dim": used.block_dim}
    arguments |= {"tiling_key": used.key} if used.key or has_key else {}
    if "block_dim" not in parameters:
        del arguments["block_dim"]
    recorded = Tiling(used.key, used.block_dim, copy.deepcopy(given)) if given else None  # lists are the tiler's
    return arguments, {"block_dim": used.block_dim, "tiling": recorded, "notes": notes}


def _with_struct(
    kernel: CompiledKernel, arguments: Values, tiling: Any, key: int | None, block_dim: int | None
) -> tuple[Values, Values]:
    """Likewise for a kernel with a tiling struct, whose fields a tiler may return together or one by one."""
    parameters, name = parameters_of(kernel), str(kernel.tiling_parameter)
    loose = {field: value for field, value in arguments.items() if field not in parameters or field == "tiling_key"}
    arguments = {each: value for each, value in arguments.items() if each not in loose}
    chosen = {"key": loose.pop("tiling_key", None), "block_dim": loose.pop("block_dim", None)}
    struct = kernel.read_tiling(*(each for each in (arguments.get(name), loose, tiling) if each is not None))
    layers = chosen, struct.launch, {"key": key, "block_dim": block_dim}
    struct.launch = {option: value for layer in layers for option, value in layer.items() if value is not None}
    return arguments | {name: struct}, {"block_dim": struct.launch.get("block_dim", 1)}


def _decided(tiler: Function, shapes: Mapping[str, Any]) -> dict[str, Any]:
    with _refusing_the_input():
        decided = _call(tiler, "tiler", shapes)
    if not isinstance(decided, Mapping) or "block_dim" not in decided:
        raise InputError(
            'A tiler returns a dict: "block_dim", and the kernel\'s other arguments by name, '
            'as in {"block_dim": 8, "tile_len": 128, "y": vizkit.empty(x.shape, x.dtype)}.'
        )
    whole_number(decided["block_dim"], "the tiler's block_dim")
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in decided.items()}


@contextmanager
def _refusing_the_input() -> Iterator[None]:
    try:
        yield
    except CodeError:
        raise
    except InputError as error:
        raise RefusedInputError(str(error)) from error


def _call(function: Function, role: str, values: Mapping[str, Any]) -> Any:
    refuse_edited(function)
    parameters = inspect.signature(function).parameters.values()
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        if missing := [each.name for each in parameters if each.name not in values and each.default is each.empty]:
            raise InputError(f"The {role} needs a value for {', '.join(missing)}.")
        values = {each.name: values[each.name] for each in parameters if each.name in values}
    with exit_is_an_error(role):
        return function(**values)


def _is_numbers(value: Any) -> bool:
    return all(isinstance(each, int | float) for each in (value if isinstance(value, list) else [value]))
