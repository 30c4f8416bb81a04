import json
from typing import Annotated

import typer

from vizkit import ops
from vizkit.cli import options, terminal
from vizkit.cli.values import read_operator_values
from vizkit.ops.registry import find


def plan(
    name: Annotated[str, typer.Argument(metavar="OPERATOR", help="Such as segsum.")],
    words: options.Values = None,
    chip: options.ChipName = None,
    cores: options.Cores = None,
    ub: options.UbSize = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the key, block_dim and fields as JSON.")] = False,
) -> None:
    """Show the tiling that an operator picks for a shape.

    Nothing runs, so any size will do:  vizkit plan segsum x=1x80x8x256:fp16 --chip 910B3
    """
    operator = find(name)
    values = read_operator_values(operator, words)
    tiling = ops.plan(operator.name, chip=options.choose_chip(chip, cores, ub, operator.family), **values)
    if as_json:
        terminal.say(json.dumps({"key": tiling.key, "block_dim": tiling.block_dim, "fields": dict(tiling.fields)}))
    else:
        terminal.say_job(tiling.operator, values, tiling.chip)
        _say_plan(tiling)


def _say_plan(tiling: ops.Plan) -> None:
    terminal.say(f"\nTiling key {tiling.key}. {tiling.reason}")
    terminal.say_table((name, _field(value)) for name, value in tiling.fields.items())

    terminal.say(f"\n{terminal.count(tiling.block_dim, 'block')}, {terminal.count(tiling.idle_cores, 'idle core')}")
    terminal.say_table(_share_rows(tiling))

    reserved = sum(buffer.nbytes for buffer in tiling.budget)
    terminal.say(f"\nUB: {reserved:,} of {tiling.chip.ub_bytes:,} B reserved")
    terminal.say_table((each.name, f"{each.slots} x {each.slot_bytes:,} B", each.holds) for each in tiling.budget)
    terminal.say_notes(tiling.notes)


def _share_rows(tiling: ops.Plan) -> list[tuple[str, str, str]]:
    """The first blocks and the last ones, where any ragged share is."""
    rows = [
        (
            f"block {share.block}",
            ", ".join(f"{axis} {span.start}:{span.stop}" for axis, span in share.ranges.items()),
            terminal.count(share.tiles, "tile"),
        )
        for share in tiling.shares
    ]
    return rows if len(rows) <= 5 else [*rows[:2], ("...", "", ""), *rows[-2:]]


def _field(value: object) -> str:
    if isinstance(value, list | tuple) and len(value) > 8:
        return f"[{', '.join(map(str, value[:6]))}, ...] ({len(value)} entries; --json has them all)"
    return str(value)
