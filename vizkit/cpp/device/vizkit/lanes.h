// Vector instructions that reduce, move or number lanes.
#pragma once

namespace AscendC {

#define VIZKIT_REDUCE(Name, name)                                                                                  \
    template <typename T, bool isSetMask = true>                                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& tmp, int64_t count,      \
              bool withIndex = false, VIZKIT_SITE) {                                                               \
        vizkit::call(site, name, dst, src, tmp, count, nullptr, nullptr, withIndex, isSetMask);                    \
    }                                                                                                              \
    template <typename T, bool = true>                                                                             \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& tmp, vizkit::Mask mask,  \
              int64_t repeats, int64_t stride, bool withIndex = false, VIZKIT_SITE) {                              \
        vizkit::call(site, name, dst, src, tmp, mask.words(sizeof(T)), repeats, stride, withIndex);                \
    }
VIZKIT_REDUCE(ReduceSum, "reduce_sum")
VIZKIT_REDUCE(ReduceMax, "reduce_max")
VIZKIT_REDUCE(ReduceMin, "reduce_min")

#define VIZKIT_STRIDES int64_t dstRepStride, int64_t srcBlkStride, int64_t srcRepStride
template <typename T, bool isSetMask = true, typename U = T>
void WholeReduceSum(const LocalTensor<U>& dst, const LocalTensor<T>& src, vizkit::Mask mask, int64_t repeats,
                    VIZKIT_STRIDES, VIZKIT_SITE) {
    vizkit::call(site, "whole_reduce_sum", dst, src, mask.words(sizeof(T)), repeats, dstRepStride, srcBlkStride,
                 srcRepStride, isSetMask);
}

#define VIZKIT_WHOLE_EXTREME(Name, name)                                                                             \
    template <typename T, bool isSetMask = true>                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, vizkit::Mask mask, int64_t repeats,              \
              VIZKIT_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, VIZKIT_SITE) {                     \
        vizkit::call(site, name, dst, src, mask.words(sizeof(T)), repeats, dstRepStride, srcBlkStride, srcRepStride, \
                     VIZKIT_MEMBER(ReduceOrder, order), isSetMask);                                                  \
    }
VIZKIT_WHOLE_EXTREME(WholeReduceMax, "whole_reduce_max")
VIZKIT_WHOLE_EXTREME(WholeReduceMin, "whole_reduce_min")

// These take the repeats before the mask.
#define VIZKIT_PART_REDUCE(Name, name)                                                                               \
    template <typename T, bool isSetMask = true>                                                                     \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, vizkit::Mask mask,              \
              VIZKIT_STRIDES, VIZKIT_SITE) {                                                                         \
        vizkit::call(site, name, dst, src, repeats, mask.words(sizeof(T)), dstRepStride, srcBlkStride, srcRepStride, \
                     isSetMask);                                                                                     \
    }
VIZKIT_PART_REDUCE(BlockReduceSum, "block_reduce_sum")
VIZKIT_PART_REDUCE(BlockReduceMax, "block_reduce_max")
VIZKIT_PART_REDUCE(BlockReduceMin, "block_reduce_min")
VIZKIT_PART_REDUCE(PairReduceSum, "pair_reduce_sum")

// Their newer names, which all take the mask first.
template <ReduceType type, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, vizkit::Mask mask, int64_t repeats,
                  VIZKIT_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, VIZKIT_SITE) {
    if constexpr (type == ReduceType::SUM) {
        WholeReduceSum<U, isSetMask, T>(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride, site);
    } else {
        const auto reduce = type == ReduceType::MAX ? &WholeReduceMax<T, isSetMask> : &WholeReduceMin<T, isSetMask>;
        reduce(dst, src, mask, repeats, dstRepStride, srcBlkStride, srcRepStride, order, site);
    }
}
template <ReduceType type, typename T, typename U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src, vizkit::Mask mask, int64_t repeats,
                     VIZKIT_STRIDES, VIZKIT_SITE) {
    const auto reduce = type == ReduceType::SUM   ? &BlockReduceSum<T, isSetMask>
                        : type == ReduceType::MAX ? &BlockReduceMax<T, isSetMask>
                                                  : &BlockReduceMin<T, isSetMask>;
    reduce(dst, src, repeats, mask, dstRepStride, srcBlkStride, srcRepStride, site);
}
template <ReduceType type, typename T, typename U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src, vizkit::Mask mask, int64_t repeats,
                    VIZKIT_STRIDES, VIZKIT_SITE) {
    static_assert(type == ReduceType::SUM, "ReducePairElem can only sum");
    PairReduceSum<T, isSetMask>(dst, src, repeats, mask, dstRepStride, srcBlkStride, srcRepStride, site);
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t pattern, bool counter, uint32_t mask,
                const GatherMaskParams& strides, uint64_t& kept, VIZKIT_SITE) {
    static_assert(mode == defaultGatherMaskMode, "vizkit does not model GatherMaskMode::VERSION_V1");
    kept = vizkit::call(site, "gather_mask", dst, src, pattern, counter, mask, strides).value;
}
template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool counter,
                uint32_t mask, const GatherMaskParams& strides, uint64_t& kept, VIZKIT_SITE) {
    static_assert(mode == defaultGatherMaskMode, "vizkit does not model GatherMaskMode::VERSION_V1");
    static_assert(std::is_unsigned_v<U> && sizeof(U) <= 4 && (sizeof(U) > 1 || sizeof(T) == 1),
                  "GatherMask's pattern is a tensor of unsigned integers as wide as the source's elements");
    kept = vizkit::call(site, "gather_mask", dst, src, pattern, counter, mask, strides).value;
}
inline int64_t GetGatherMaskRemainCount(VIZKIT_SITE) {
    return vizkit::call(site, "get_gather_mask_remain_count").value;
}

template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            int64_t count, VIZKIT_SITE) {
    vizkit::call(site, "gather", dst, src, offsets, base, count);
}
template <typename T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offsets, uint32_t base,
            vizkit::Mask mask, int64_t repeats, int64_t dstRepStride, VIZKIT_SITE) {
    vizkit::call(site, "gather", dst, src, offsets, base, mask.words(sizeof(T)), repeats, dstRepStride);
}

template <typename T>
struct SixteenRows {
    LocalTensor<T> rows[16];
    SixteenRows(const LocalTensor<T>* tensors) { for (int at = 0; at < 16; at++) rows[at] = tensors[at]; }
    SixteenRows(const uint64_t* addresses) {
        for (int at = 0; at < 16; at++) rows[at] = LocalTensor<T>({vizkit::BY_ADDRESS, int64_t(addresses[at]), 0});
    }
    void pack(vizkit::Words& words) const {
        words.put(vizkit::LIST, 16);
        for (const auto& row : rows) words.add(row);
    }
};
template <typename T>
void TransDataTo5HD(const uint64_t* dst, const uint64_t* src, const TransDataTo5HDParams& params, VIZKIT_SITE) {
    vizkit::call(site, "trans_data_to_5hd", SixteenRows<T>(dst), SixteenRows<T>(src), params);
}
template <typename T>
void TransDataTo5HD(const LocalTensor<T>* dst, const LocalTensor<T>* src, const TransDataTo5HDParams& params,
                    VIZKIT_SITE) {
    vizkit::call(site, "trans_data_to_5hd", SixteenRows<T>(dst), SixteenRows<T>(src), params);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, vizkit::Same<T> first, int64_t count, VIZKIT_SITE) {
    vizkit::call(site, "create_vec_index", dst, first, count);
}
template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, vizkit::Same<T> first, vizkit::Mask mask, int64_t repeats,
                    int64_t blockStride, int64_t repeatStride, VIZKIT_SITE) {
    vizkit::call(site, "create_vec_index", dst, first, mask.words(sizeof(T)), repeats, blockStride, repeatStride);
}
template <typename T>
void ArithProgression(const LocalTensor<T>& dst, vizkit::Same<T> first, vizkit::Same<T> step, int64_t count,
                      VIZKIT_SITE) {
    vizkit::call(site, "arith_progression", dst, first, step, count);
}
template <typename T>
void Arange(const LocalTensor<T>& dst, vizkit::Same<T> first, vizkit::Same<T> step, int64_t count, VIZKIT_SITE) {
    ArithProgression(dst, first, step, count, site);
}

}  // namespace AscendC
