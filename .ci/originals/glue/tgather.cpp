// Upstream's kernels take their shapes as template arguments. One entry calls an instance for each case, in one build.
#include "tgather_kernel.cpp"

__aicore__ void tgather(GM_ADDR src, GM_ADDR indices, GM_ADDR threshold, GM_ADDR dst, int case_number) {
    switch (case_number) {
#include "cases.h"
    }
}
