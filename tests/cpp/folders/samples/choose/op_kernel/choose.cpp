#include "kernel_operator.h"

extern "C" __global__ __aicore__ void choose(GM_ADDR x, GM_ADDR same, GM_ADDR workspace, GM_ADDR tiling) {}
