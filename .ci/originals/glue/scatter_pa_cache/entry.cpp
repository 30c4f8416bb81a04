// Upstream's file only chooses a kernel. Each stand-in here writes down that it was chosen, and with which types.
#include "kernel_operator.h"

struct ChoiceTilingData {
    int64_t key, elementBytes;
};

template <int number, typename Element, typename Index>
struct StandIn {
    AscendC::GlobalTensor<int32_t> choice;
    StandIn(AscendC::TPipe*, const ChoiceTilingData*) {}
    void Init(GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR, GM_ADDR cacheOut, GM_ADDR) {
        choice.SetGlobalBuffer((__gm__ int32_t*)cacheOut);
    }
    void Process() {
        choice.SetValue(0, number);
        choice.SetValue(1, sizeof(Element));
        choice.SetValue(2, sizeof(Index));
    }
};

namespace ScatterPaKvCache {
#define STAND_IN(number, Name) \
    template <typename Element, typename Index, int64_t> using Name = StandIn<number, Element, Index>;
STAND_IN(0, ScatterPaKvCacheNormalFullyLoad)
STAND_IN(1, ScatterPaKvCacheNormalNotFullyLoad)
STAND_IN(2, ScatterPaKvCacheRopeFullyLoad)
STAND_IN(3, ScatterPaKvCacheRopeNotFullyLoad)
STAND_IN(4, ScatterPaKvCacheAlibiFullyLoad)
STAND_IN(5, ScatterPaKvCacheAlibiNotFullyLoad)
}  // namespace ScatterPaKvCache

// So that one build serves every case, the key is read at run time, and the file is included once for each width.
#undef TILING_KEY_IS
#define TILING_KEY_IS(wanted) (tilingData.key == wanted)
#define DTYPE_KEY Element

#define scatter_pa_cache dispatch1
namespace bytes1 {
using Element = int8_t;
#include "scatter_pa_cache.cpp"
}
#undef scatter_pa_cache
#define scatter_pa_cache dispatch2
namespace bytes2 {
using Element = half;
#include "scatter_pa_cache.cpp"
}
#undef scatter_pa_cache
#define scatter_pa_cache dispatch4
namespace bytes4 {
using Element = float;
#include "scatter_pa_cache.cpp"
}

__aicore__ void choose(GM_ADDR choice, GM_ADDR tiling) {
    GET_TILING_DATA(given, tiling);
    const int64_t bytes = given.elementBytes;
    auto dispatch = bytes == 1 ? bytes1::dispatch1 : bytes == 2 ? bytes2::dispatch2 : bytes4::dispatch4;
    dispatch(nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, choice, nullptr, tiling);
}
