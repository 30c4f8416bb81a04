"""A C++ kernel whose blocks poll GM for each other's flags."""

import numpy as np

import vizkit
from tests.analysis.findings import codes, found

RELAY = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void relay(GM_ADDR data, GM_ADDR flags, int step, int by_copy, int covered) {
    GlobalTensor<int32_t> dataGm, flagsGm;
    dataGm.SetGlobalBuffer((__gm__ int32_t*)data);
    flagsGm.SetGlobalBuffer((__gm__ int32_t*)flags);
    LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 8), seen(TPosition::VECCALC, 32, 8), up(TPosition::VECCALC, 64, 8);
    Duplicate(tile, 0, 8);
    Duplicate(up, 1, 8);
    PipeBarrier<PIPE_ALL>();
    const int32_t me = GetBlockIdx(), other = me + step;
    if (other >= 0 && other < GetBlockNum()) {
        while (by_copy) {
            DataCopy(seen, flagsGm[16 * other], 8);
            PipeBarrier<PIPE_ALL>();
            if (seen.GetValue(0) == 1) break;
        }
        while (!by_copy) {
            DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(flagsGm[16 * other]);
            if (flagsGm.GetValue(16 * other) == 1) break;
        }
        DataCopy(tile, dataGm[16 * other], 8);
    }
    PipeBarrier<PIPE_ALL>();
    Adds(tile, tile, 1, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(dataGm[16 * me], tile, 8);
    if (covered) PipeBarrier<PIPE_MTE3>();
    DataCopy(flagsGm[16 * me], up, 8);
}
"""


def test_blocks_wait_for_later_and_earlier_blocks(tmp_path):
    (tmp_path / "relay.cpp").write_text(RELAY)
    kernel, zeros = vizkit.compile_kernel(tmp_path / "relay.cpp"), np.zeros((3, 16), "int32")

    def relay(step, by_copy, covered=1):
        arguments = {"data": zeros, "flags": zeros, "step": step, "by_copy": by_copy, "covered": covered}
        return vizkit.launch(kernel, arguments, block_dim=3)

    for step in (1, -1):
        for by_copy in (0, 1):
            trace = relay(step, by_copy)
            assert trace.outputs["data"][:, 0].tolist() == [1, 2, 3][::-step]
            assert not codes(trace)
    found(relay(1, 0, covered=0), "cross-core-race", "bytes of data")
