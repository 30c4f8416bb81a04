"""`vizkit.sweep`."""

import contextlib
import os
import queue
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from vizkit.api.sweep.results import Sweep
from vizkit.errors import InputError
from vizkit.inputs.value_text import whole_number
from vizkit.launching.sweep.function_packing import pack
from vizkit.launching.sweep.grid import Case, Target, cases, label, read_axes
from vizkit.launching.sweep.measuring import NOT_RUN, Row, measure
from vizkit.machine.chips import Chip
from vizkit.trace.inputs import files_named
from vizkit.trace.progress import progress_bar

if TYPE_CHECKING:
    from concurrent.futures import Executor

_MOST_WORKERS = 16
_BATCHES, _BATCH_SIZES = 32, (4, 64)  # each batch on an executor pays for the start of one process
_Finished = Iterator[tuple[int, Row]]


def sweep(
    target: str | Callable[..., object],
    /,
    *,
    over: Mapping[str, Any],
    tiler: Callable[..., Any] | None = None,
    reference: Callable[..., Any] | None = None,
    chip: Chip | str | None = None,
    cores: int | None = None,
    ub: int | str | None = None,
    blocks: Iterable[int] | None = None,
    auto_sync: bool | None = None,
    seed: int | None = None,
    tiling: Any = None,
    tiling_key: int | None = None,
    block_dim: int | None = None,
    plan_only: bool = False,
    timeout: float | None = 60,
    workers: int | None = None,
    executor: "Executor | None" = None,
    progress: bool | None = None,
    **values: Any,
) -> Sweep:
    """Run and check an operator, or a kernel with its `tiler`, for every combination of the values in `over`.

        vizkit.sweep("segsum", x="1x2xT:D", over={"T": range(1, 33), "D": ["fp16", "fp32"], "cores": [1, 48]})

    A name in `over` is a word in a tensor's text, a tensor or attribute, a tiling field, or one of chip, cores, ub,
    block_dim, tiling_key, seed and auto_sync. A value may also be a function of swept names. `plan_only` asks an
    operator's tiler and runs nothing. A case is stopped after `timeout` seconds. Ctrl-C returns what is finished.
    """
    if not isinstance(target, str) and not callable(target):
        raise InputError(f"sweep needs an operator's name or a kernel, got {target!r}")
    if timeout is not None and not (isinstance(timeout, int | float) and 0 < timeout < 1e6):
        raise InputError(f"timeout must be a number of seconds above 0 and below a million, got {timeout!r}")
    if workers is not None and whole_number(workers, "workers") < 1:
        raise InputError(f"workers must be at least 1, got {workers}")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures executor, got a {type(executor).__name__}")
    job, axes = Target(target, tiler, reference), read_axes(over)
    options = {"chip": chip, "cores": cores, "ub": ub, "auto_sync": auto_sync, "seed": seed, "tiling": tiling}
    options |= {"tiling_key": tiling_key, "block_dim": block_dim, "blocks": None if blocks is None else list(blocks)}
    grid = cases(job, axes, values, options)

    if plan_only:
        _check_plannable(job, grid[0])
        finished: Any = ((number, measure(job, case, True)) for number, case in enumerate(grid))
    else:
        # What every case has in common, arrays above all, travels once.
        shared = {name: value for name, value in values.items() if all(case.values[name] is value for case in grid)}
        packed = pack(job, (job, shared))
        slim = [Case(c.point, {n: v for n, v in c.values.items() if n not in shared}, c.options) for c in grid]
        finished = (
            _on_executor(packed, timeout, slim, executor) if executor else _locally(packed, timeout, slim, workers)
        )

    rows = _collect(finished, len(grid), job.title, progress)
    if len(rows) == len(grid) and all(row.status == "refused" or NOT_RUN in row.codes for row in rows.values()):
        first = next((row for _, row in sorted(rows.items()) if row.failed), rows[0])
        raise InputError(f"every case was refused. The first: {first.message}")
    labels = {name: [label(value) for value in each] for name, each in axes.items()}
    in_order = [(grid[number], rows[number]) for number in sorted(rows)]
    return Sweep(job, labels, in_order, plan_only, files_named(tiling, values, axes))


def _check_plannable(target: Target, case: Case) -> None:
    if not isinstance(target.kernel, str):
        raise InputError("only an operator can be planned without running; to save time, trace only some blocks")
    if extra := [name for name in case.options if name != "chip"]:
        raise InputError(f"a plan is the tiler's own choice and runs nothing, so {extra[0]} would have no effect")


def _collect(finished: Any, total: int, title: str, progress: bool | None) -> dict[int, Row]:
    rows: dict[int, Row] = {}
    with (
        contextlib.suppress(KeyboardInterrupt),
        contextlib.closing(finished),
        progress_bar(title, total, "case", progress) as bar,
    ):
        for number, row in finished:
            rows[number] = row
            bar.update()
    return rows


def _locally(packed: bytes, timeout: float | None, grid: list[Case], count: int | None) -> _Finished:
    from concurrent.futures import ThreadPoolExecutor

    from vizkit.launching.sweep.worker import Worker

    workers = [Worker(packed, timeout) for _ in grid[: count or min(os.cpu_count() or 1, _MOST_WORKERS)]]
    waiting = iter(list(enumerate(grid)))
    results: queue.SimpleQueue[tuple[int, Row] | Exception] = queue.SimpleQueue()

    def drive(worker: Worker) -> None:
        try:
            for number, case in waiting:
                results.put((number, worker.measure(case)))
        except Exception as error:
            results.put(error)

    with ThreadPoolExecutor(len(workers)) as threads:
        try:
            for worker in workers:
                threads.submit(drive, worker)
            for _ in grid:
                if isinstance(result := results.get(), Exception):
                    raise result
                yield result
        finally:
            for worker in workers:
                worker.close()


def _on_executor(packed: bytes, timeout: float | None, grid: list[Case], executor: Any) -> _Finished:
    from concurrent.futures import as_completed

    from vizkit.launching.sweep.worker import measure_batch

    if hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    size = min(max(len(grid) // _BATCHES, _BATCH_SIZES[0]), _BATCH_SIZES[1])
    starts = {}
    try:
        for start in range(0, len(grid), size):
            starts[executor.submit(measure_batch, packed, timeout, grid[start : start + size])] = start
        for future in as_completed(starts):
            start = starts[future]
            try:
                rows = future.result()
            except InputError:
                raise
            except Exception as error:
                lost = f"The executor lost this case: {error!r}"
                rows = [Row(case.point, "crashed", ("lost",), lost) for case in grid[start : start + size]]
            yield from enumerate(rows, start)
    finally:
        for future in starts:
            future.cancel()
