// A tiler that chooses its key in each of the ways that C++ offers. The attribute `way` picks one.
#include "register/op_def_registry.h"

struct Tail {
    int32_t rows, length;
};
struct ChooseTilingData {
    int64_t count, cleared, steps;
    uint32_t shares[4];
    Tail first, last;
    uint64_t ubBytes;
};
enum class Mode { WHOLE, SPLIT, MERGED };
constexpr int64_t ROOM = 1000;
static int64_t n, m;
static float ratio;
static gert::TilingContext* context;

static int64_t Pieces(int64_t total, int64_t each) { return each == 0 ? 0 : (total + each - 1) / each; }
static bool Fits(int64_t length) { return length * 2 < ROOM; }

static uint64_t Ordered() {
    if (ROOM >= n) return 1;
    if (n >= 5000) return 2;
    return m>n ? 3 : 4;
}

static uint64_t Signs() {
    uint32_t limit = 5;
    if (static_cast<int32_t>(n) < limit) return 1;
    return n < -2 ? 2 : 3;
}

static uint64_t Joined() {
    if ((n > 10 && m > 20) || !(n != 7)) return 1;
    return 2;
}

static uint64_t Flags() {
    const bool isSmall = n < 100;
    const bool isEven = m % 2 == 0;
    if (isSmall && isEven) return 1;
    return Fits(m) ? 2 : 3;
}

static uint64_t Summed() {
    uint64_t dtypeKey = 0;
    switch (context->GetInputDesc(0)->GetDataType()) {
        case ge::DT_FLOAT16:
            dtypeKey = 1;
            break;
        default:
            dtypeKey = 2;
    }
    Mode mode = Mode::WHOLE;
    if (ratio > 0.1f) mode = Mode::SPLIT;
    uint64_t key = dtypeKey * 10;
    if (mode == Mode::SPLIT) key += 5;
    return key;
}

// Only the last comparison chooses. The others change a size that it reads.
static uint64_t Sized() {
    int64_t length = n < m ? n : m;
    for (int64_t i = 0; i < 300; ++i) {
        if (i % 100 == 0) length += 1;
    }
    if (Pieces(length, 8) > 2) return 1;
    return 2;
}

// The way that is not taken divides by zero, never ends, or writes a file.
static uint64_t Cornered() {
    uint64_t key = 0;
    if (n <= ROOM) {
        key = 1 + ROOM / (ROOM / n);
    } else {
        key = 7;
    }
    if (m < 0) {
        std::fopen(context->GetAttrs()->GetStr(0), "w");
        for (volatile int spin = 0; spin == 0;) {
        }
    }
    return key;
}

// A probe cannot run while compiling, so this line is left without one.
#define WHILE_COMPILING(condition) std::bool_constant<condition>::value
static bool Unprobed() {
    const int64_t small = 2, large = 3;
    return WHILE_COMPILING(small < large);
}

static Tail TailOf(int32_t rows) { return {rows, 2 * rows}; }

static void Share(uint32_t& share) { share = 9; }

static ge::graphStatus Tile(gert::TilingContext* given) {
    context = given;
    const std::string way = context->GetAttrs()->GetStr(0);
    n = *context->GetAttrs()->GetInt(1), m = *context->GetAttrs()->GetInt(2);
    ratio = *context->GetAttrs()->GetFloat(3);
    if (n == 13) {
        OP_LOGE(context, "n must not be 13");
        return ge::GRAPH_FAILED;
    }
    OP_CHECK_IF(m > 1000000, OP_LOGE(context, "m is too large"), return ge::GRAPH_FAILED);
    OP_LOGW(context, "n is %s", n > 0 ? "positive" : "not positive");
    const char* const names[] = {"ordered", "signs", "joined", "flags", "summed", "sized"};
    uint64_t (*const ways[])() = {Ordered, Signs, Joined, Flags, Summed, Sized, Cornered};
    context->SetTilingKey(ways[std::find(names, names + 6, way) - names]());

    auto* tiling = context->GetTilingData<ChooseTilingData>();
    std::memset(tiling, 0, sizeof *tiling);
    tiling->count = 1;
    tiling->count += n;
    tiling->steps++;
    Share(tiling->shares[2]);
    Tail first;
    first = TailOf(3);
    first.length = 7;
    tiling->first = first;
    Tail last = {4, 0};
    last.length = 5;
    memcpy_s(&tiling->last, sizeof last, &last, sizeof last);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, tiling->ubBytes);
    context->GetWorkspaceSizes(1)[0] = (16 << 20) + 64;
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
class Choose : public OpDef {
public:
    explicit Choose(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
        this->Output("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
        this->Attr("way").AttrType(OPTIONAL).String("ordered");
        this->Attr("n").AttrType(OPTIONAL).Int(1);
        this->Attr("m").AttrType(OPTIONAL).Int(0);
        this->Attr("ratio").AttrType(OPTIONAL).Float(0);
        this->AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Choose);
}  // namespace ops
