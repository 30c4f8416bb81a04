// vizkit's stand-in for PTO's tile instructions. vizkit/cpp/running/tiles.py passes each on to asc.pto.
#pragma once

#include "common/pto_tile.hpp"

namespace vizkit {

struct Pair {
    int64_t first, second;
    void pack(Words& words) const { words.put(LIST, 2, SIGNED, first, SIGNED, second); }
};

template <typename TileData, typename GlobalData>
void move_tile(Site site, const char* direction, const TileData& tile, const GlobalData& view) {
    constexpr pto::Layout layout = TileData::isRowMajor ? pto::Layout::ND : pto::Layout::DN;
    if (GlobalData::layout != layout) call(site, "refuse", "a tile and a GlobalTensor whose layouts differ");
    if (view.GetShape(0) * view.GetShape(1) * view.GetShape(2) != 1) {
        call(site, "refuse", "a pto::GlobalTensor with more than two dimensions above 1");
    }
    static_assert(sizeof(typename TileData::DType) == sizeof(typename GlobalData::DType),
                  "A tile and its GlobalTensor must have elements of one width.");
    AscendC::GlobalTensor<typename TileData::DType> start;
    start.SetGlobalBuffer((typename TileData::DType*)view.data());
    const Pair shape{view.GetShape(3), view.GetShape(4)};
    const int lines = TileData::isRowMajor ? 3 : 4;
    // A single burst takes no stride, so kernels leave any number there.
    if (view.GetShape(lines) == 1) call(site, "pto", direction, tile, start, shape, nullptr);
    else call(site, "pto", direction, tile, start, shape, view.GetStride(lines));
}

}  // namespace vizkit

namespace pto {

enum class MaskPattern : uint8_t { P0101 = 1, P1010, P0001, P0010, P0100, P1000, P1111 };
enum class CmpMode : uint8_t { EQ, NE, LT, LE, GT, GE };
enum class GatherAxis : uint8_t { GATHER_ROW, GATHER_COL };

template <typename Data, typename Address>
void TASSIGN(Data& data, Address address, VIZKIT_SITE) {
    if constexpr (std::is_pointer_v<Address>) data.SetAddr(address);
    else data.assign(address, site);
}
template <size_t address, typename TileData>
void TASSIGN(TileData& tile, VIZKIT_SITE) {
    static_assert(address % BLOCK_BYTE_SIZE == 0, "A tile's address must be a multiple of 32.");
    tile.assign(address, site);
}

template <typename TileData, typename GlobalData>
void TLOAD(TileData& dst, GlobalData& src, VIZKIT_SITE) {
    if (TileData::PadVal != PadValue::Null) vizkit::call(site, "refuse", "TLOAD into a tile with a PadValue");
    vizkit::move_tile(site, "load", dst, src);
}
template <typename TileData, typename GlobalData>
void TSTORE(GlobalData& dst, TileData& src, VIZKIT_SITE) {
    vizkit::move_tile(site, "store", src, dst);
}

template <typename Dst, typename Src, MaskPattern pattern = MaskPattern::P1111, GatherAxis axis = GatherAxis::GATHER_ROW>
void TGATHER(Dst& dst, Src& src, VIZKIT_SITE) {
    if (axis != GatherAxis::GATHER_ROW) vizkit::call(site, "refuse", "TGATHER with GATHER_COL");
    vizkit::call(site, "pto", "gather_by_mask", pattern, dst, src);
}
template <typename Dst, typename Src, typename Indices, typename Tmp>
void TGATHER(Dst& dst, Src& src, Indices& indices, Tmp& tmp, VIZKIT_SITE) {
    vizkit::call(site, "pto", "gather_by_index", dst, src, indices, tmp);
}
template <typename Dst, typename Src, typename Threshold, typename Concat, typename Tmp, CmpMode mode>
void TGATHER(Dst& dst, Src& src, Threshold& threshold, Concat& concat, Tmp& tmp, int offset, VIZKIT_SITE) {
    constexpr const char* names[] = {"EQ", "NE", "LT", "LE", "GT", "GE"};  // Ascend C numbers them differently
    vizkit::call(site, "pto", "gather_by_comparison", names[int(mode)], offset, dst, src, threshold, concat, tmp);
}

}  // namespace pto
