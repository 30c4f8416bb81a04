import contextlib
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import vizkit
from vizkit.cli import options, terminal
from vizkit.cli.kernels import load_kernel, names_a_kernel
from vizkit.cli.report import report
from vizkit.cli.values import read_indices, read_operator_values, read_values
from vizkit.ops.registry import find


def run(
    target: Annotated[str, typer.Argument(metavar="OPERATOR|FILE.py:KERNEL", help="What to run.")],
    words: options.Values = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            dir_okay=False,
            metavar="FILE",
            help="Save as .html (the player), .vkt (the trace), .jsonl (events) or .json (Perfetto). May be repeated.",
        ),
    ] = None,
    chip: options.ChipName = None,
    cores: options.Cores = None,
    ub: options.UbSize = None,
    block_dim: Annotated[
        int | None, typer.Option(metavar="N", help="Blocks to launch: 1 for your kernel, else as the tiler says.")
    ] = None,
    blocks: Annotated[str | None, typer.Option(metavar="LIST", help="Trace only these blocks, such as 0,-1.")] = None,
    tiling_key: Annotated[int | None, typer.Option(metavar="KEY", help="Force one of an operator's kernels.")] = None,
    expected: Annotated[
        list[str] | None, typer.Option(metavar="NAME=FILE", help="What an output of your kernel should hold.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="Seed of the sample data.")] = 0,
    auto_sync: Annotated[bool, typer.Option(help="Whether the compiler inserts flags and barriers.")] = True,
    as_json: options.Json = False,
    strict: options.Strict = False,
) -> None:
    """Run an operator or your own kernel, check it, and save what happened.

    \b
    vizkit run segsum x=1x2x8:fp32 -o run.html
    vizkit run my.py:scale x=1024:fp32 y=out:1024:fp32 factor=2.0 --block-dim 4
    """
    launch: dict[str, Any] = {"blocks": read_indices(blocks), "seed": seed, "auto_sync": auto_sync}
    with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):  # a kernel may print
        if names_a_kernel(target):
            if tiling_key is not None:
                raise vizkit.InputError("--tiling-key is for operators; give your kernel its values as NAME=VALUE")
            kernel, values = load_kernel(target), read_values(words)
            launch |= {"chip": options.choose_chip(chip, cores, ub), "block_dim": 1 if block_dim is None else block_dim}
            terminal.say_job(target, values, launch["chip"])
            trace = vizkit.launch(kernel, values, expected=read_values(expected) or None, **launch)
        else:
            if expected:
                raise vizkit.InputError("--expected is for your own kernel; an operator is compared with its reference")
            operator = find(target)
            values = read_operator_values(operator, words)
            launch |= {"chip": options.choose_chip(chip, cores, ub, operator.family), "block_dim": block_dim}
            terminal.say_job(target, values, launch["chip"])
            trace = vizkit.run(target, tiling_key=tiling_key, **launch, **values)

        for path in outputs or ():
            trace.save(path)
            terminal.say(f"Wrote {path}")
    report(trace, as_json=as_json, strict=strict)
