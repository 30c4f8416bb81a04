"""Kernels whose blocks work together: silent when right, and explained when one step is left out."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found, load, scratch, store
from tests.kernels import gm, sync
from vizkit import asc

X = np.arange(256, dtype="float32")


def own_sum(x):
    tile, work, total = scratch(256, "tile"), scratch(256, "work"), scratch(32, "total")
    asc.data_copy(tile, gm(x)[64 * asc.get_block_idx() :], 64)
    sync("MTE2_V")
    asc.reduce_sum(total, tile, work, 64)
    sync("V_MTE3")
    return total


def two_stages(barrier=True, writers=4, **options):
    def kernel(x, y, workspace):
        partials, total = gm(asc.get_user_workspace(workspace).reinterpret_cast(asc.float32)), own_sum(x)
        if asc.get_block_idx() < writers:
            store(partials[asc.get_block_idx() :], total, 4)
        asc.sync_all() if barrier else asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        if asc.get_block_idx() == 0:
            sums = scratch(32, "sums")
            load(sums, partials, 16)
            sync("MTE2_V")
            asc.reduce_sum(total, sums, scratch(256, "more"), 4)
            sync("V_MTE3")
            store(gm(y), total, 4)

    arguments = {"x": X, "y": vizkit.empty((1,), "float32"), "workspace": vizkit.empty((1024,), "uint8")}
    return vizkit.launch(kernel, arguments, block_dim=4, expected={"y": [X.sum()]}, **options)


def test_a_two_stage_reduction():
    assert not codes(two_stages())
    assert not codes(two_stages(blocks=[0]))  # the other blocks' sums are missing, through no fault of the kernel
    found(two_stages(barrier=False), "cross-core-race", "read and write", "workspace", "Put a SyncAll between")
    found(two_stages(writers=3), "undefined-data", "y[0]", "workspace[12:16]", "nothing wrote")


def atomic_sum(y, clear=False, barrier=True):
    def kernel(x, y):
        total = own_sum(x)
        if clear and asc.get_block_idx() == 0:
            asc.duplicate(zeros := scratch(32, "zeros"), 0, 8)
            sync("V_MTE3")
            store(gm(y), zeros, 4)
        asc.sync_all() if barrier else asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.set_atomic_add(asc.float32)
        store(gm(y), total, 4)
        asc.set_atomic_none()

    return vizkit.launch(kernel, {"x": X, "y": y}, block_dim=4, expected={"y": [X.sum()]})


def test_atomic_add():
    empty = vizkit.empty((1,), "float32")
    assert not codes(atomic_sum(np.zeros(1, "float32"), barrier=False)) | codes(atomic_sum(empty, clear=True))
    found(atomic_sum(empty), "undefined-data", "y[0]", "nothing wrote")
    found(atomic_sum(empty, clear=True, barrier=False), "cross-core-race", "adds to it", "SyncAll")


@pytest.mark.parametrize("reader", [0, 1])
def test_a_scalar_store_must_leave_the_cache_before_a_copy_reads_it(reader):
    def kernel(count, clean):
        if asc.get_block_idx() == 0:
            gm(count).set_value(0, 7)
            if clean:
                asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, gm(count))
        asc.sync_all()
        if asc.get_block_idx() == reader:
            asc.data_copy(scratch(32, "tile"), gm(count), 8)

    dirty, clean = (vizkit.launch(kernel, {"count": X, "clean": each}, block_dim=2) for each in (False, True))
    found(dirty, "cross-core-race" if reader else "pipe-race", "DataCacheCleanAndInvalid", severity="warning")
    assert not codes(clean)


def test_a_scalar_read_may_be_stale():
    def kernel(x):
        gm(x).get_value(100)
        asc.duplicate(tile := scratch(1024, "tile"), 1, 256)
        sync("V_MTE3")
        asc.data_copy(gm(x), tile, 256)
        sync("MTE3_S")
        gm(x).get_value(100)

    found(vizkit.launch(kernel, {"x": X}), "pipe-race", "GetValue may not see", "x[100:101]", severity="warning")
