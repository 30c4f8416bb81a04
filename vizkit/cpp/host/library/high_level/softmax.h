// Scratch sizes and tilings of the SoftMax family. Its scratch holds floats, so the sums here count floats.
#pragma once

#include "../graph_tensors.h"
#include "shared.h"
#include "options.h"
#include "softmax_splits.h"
#include "structs.h"

namespace vizkit::softmax {

using host::Place;

// A shape as rows and columns. It is false, and has logged why, if the library would turn it down.
struct Rows {
    uint32_t m = 0, k = 0, size = 0, lanes = 0;  // size is an element's, and lanes fill a data block of maxima

    Rows(const ge::Shape& shape, uint32_t element_size, uint32_t max_size, Place at) : size(element_size) {
        const auto is_float = [](uint32_t bytes) { return bytes == 2 || bytes == 4; };
        const uint32_t count = shape.GetShapeSize();
        if (!host::library_accepts(count > 0 && is_float(size) && is_float(max_size), at,
                                   "SoftMax needs a shape with elements, of 2 or 4 bytes each")) return;
        k = shape.GetDim(shape.GetDimNum() - 1), m = count / k, lanes = 32 / max_size;
    }
    explicit operator bool() const { return m; }

    // The scratch for one row.
    uint32_t plain() const { return lanes + k + 64; }
    uint32_t flash(bool update) const { return update ? 4 * lanes + 2 * k : plain(); }
    uint32_t grad(bool front) const { return size == 2 ? 2 * lanes + 3 * k + 64 : plain() + (front ? 0 : lanes); }
    uint32_t flash_v2() const { return size == 2 ? plain() + lanes : lanes + 64; }
    uint32_t basic_v2() const { return lanes + (size == 2 ? k : 0) + (k == 1024 ? 128 : 64); }
    bool is_basic() const { return k % 64 == 0 && m % 8 == 0; }

    // The 950 takes all rows at once.
    uint32_t on_950(uint32_t extra = 8) const { return m * (extra + k) + 256 + host::round_up(m, 8); }
    uint32_t least_on_950(uint32_t extra = 8) const { return std::max(on_950(extra), m * (lanes + k)); }
    uint32_t most_on_950() const { return std::max(on_950(), m * plain()); }
    uint32_t update_v2_on_950() const {
        if (size == 4) return host::round_up(m, 64) + 2 * m * lanes;
        return host::round_up(2 * m, 128) + m * (k + (lanes == 16 ? 2 : 3) * lanes);
    }

    SoftMaxTiling tiled(uint32_t bytes, uint32_t row_floats) const {
        const uint32_t at_once = in_groups(bytes / 4 / row_floats, m);
        return split(m, k, lanes, k % 64 ? at_once : in_basic_blocks(at_once, m, k));
    }
};

template <typename Tiling>
void store(const SoftMaxTiling& from, Tiling& to, Place at) {
    VIZKIT_FIELDS_SoftMaxTiling(VIZKIT_STORE, , , , )
}

inline bool is_basic_block(uint32_t columns, uint32_t tail, uint32_t size) {
    return size && !tail && columns >= 256 / size && columns < 2048 && columns % 64 == 0;
}

}  // namespace vizkit::softmax

namespace AscendC {

inline uint32_t GetSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    return rows ? 4 * (vizkit::host::is_950() ? rows.most_on_950() : rows.m * rows.plain()) : 0;
}
inline uint32_t GetSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    return rows ? 4 * (vizkit::host::is_950() ? rows.least_on_950() : rows.plain()) : 0;
}
template <typename Tiling>
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    if (rows) vizkit::softmax::store(rows.tiled(bytes, rows.plain()), tiling, at);
}

inline uint32_t GetLogSoftMaxMaxTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, VIZKIT_CALLER) {
    return GetSoftMaxMaxTmpSize(shape, size, reuses, at);
}
inline uint32_t GetLogSoftMaxMinTmpSize(const ge::Shape& shape, uint32_t size, bool reuses, VIZKIT_CALLER) {
    return GetSoftMaxMinTmpSize(shape, size, reuses, at);
}
template <typename Tiling>
void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, VIZKIT_CALLER) {
    SoftMaxTilingFunc(shape, size, bytes, tiling, at);
}

inline uint32_t GetSoftMaxFlashMaxTmpSize(const ge::Shape& shape, uint32_t size, bool update, bool, VIZKIT_CALLER) {
    if (!update) return GetSoftMaxMaxTmpSize(shape, size, false, at);
    const vizkit::softmax::Rows rows(shape, size, size, at);
    return 4 * rows.m * rows.flash(!vizkit::host::is_950());
}
inline uint32_t GetSoftMaxFlashMinTmpSize(const ge::Shape& shape, uint32_t size, bool update, bool, VIZKIT_CALLER) {
    if (!update) return GetSoftMaxMinTmpSize(shape, size, false, at);
    const vizkit::softmax::Rows rows(shape, size, size, at);
    return 4 * (vizkit::host::is_950() ? rows.m * (rows.lanes + rows.k) : rows.flash(true));
}
template <typename Tiling>
void SoftMaxFlashTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, bool update = false,
                            VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    if (rows) vizkit::softmax::store(rows.tiled(bytes, rows.flash(update)), tiling, at);
}

inline uint32_t GetSoftMaxGradMaxTmpSize(const ge::Shape& shape, uint32_t size, bool front, bool, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    return 4 * rows.m * rows.grad(front);
}
inline uint32_t GetSoftMaxGradMinTmpSize(const ge::Shape& shape, uint32_t size, bool front, bool, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    if (vizkit::host::is_950()) return (front ? 4 : 8) * vizkit::host::round_up(rows.m, 64);
    return rows ? 4 * rows.grad(front) : 0;
}
template <typename Tiling>
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t size, uint32_t bytes, Tiling& tiling, bool front = false,
                           VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, size, at);
    if (rows) vizkit::softmax::store(rows.tiled(bytes, rows.grad(front)), tiling, at);
}

inline uint32_t GetSoftMaxFlashV2MaxTmpSize(const ge::Shape& shape, uint32_t size, uint32_t max_size, bool update,
                                            bool basic = false, bool = false, VIZKIT_CALLER) {
    vizkit::softmax::Rows rows(shape, size, max_size, at);
    if (!rows) return 0;
    basic = basic && rows.is_basic();
    if (vizkit::host::is_950()) {
        if (!update) return 4 * rows.most_on_950();
        if (rows.m <= 2) return 4 * rows.update_v2_on_950();
        return 4 * rows.m * (basic && size == 2 ? rows.plain() : rows.flash_v2());
    }
    while (basic && rows.m * rows.k >= 64 * 256) rows.m /= 2;
    return 4 * rows.m * (basic ? rows.basic_v2() : rows.flash_v2());
}
inline uint32_t GetSoftMaxFlashV2MinTmpSize(const ge::Shape& shape, uint32_t size, uint32_t max_size, bool update,
                                            bool basic = false, bool unspread = false, VIZKIT_CALLER) {
    const vizkit::softmax::Rows rows(shape, size, max_size, at);
    if (!rows) return 0;
    if (vizkit::host::is_950()) return 4 * (update ? rows.update_v2_on_950() : rows.least_on_950(basic ? 4 : 8));
    basic = basic && rows.k % 64 == 0;
    const uint32_t fewest = unspread ? std::min(32 / size, rows.m) : basic ? 8 : 1;
    return 4 * fewest * (basic ? rows.basic_v2() : rows.flash_v2());
}
template <typename Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t size, uint32_t max_size, uint32_t bytes, Tiling& tiling,
                              bool, bool basic = false, bool unspread = false, VIZKIT_CALLER) {
    using namespace vizkit::softmax;
    const Rows rows(shape, size, max_size, at);
    if (!rows) return;
    const uint32_t fit = basic && rows.is_basic()
                             ? in_basic_blocks(std::min(bytes / 4 / rows.basic_v2(), rows.m), rows.m, rows.k)
                             : bytes / 4 / rows.flash_v2();
    const uint32_t at_once = in_groups(fit, rows.m, unspread ? 32 / size : 8);
    store(split(rows.m, rows.k, rows.lanes, at_once), tiling, at);
}

inline bool IsBasicBlockInSoftMax(const optiling::SoftMaxTiling& tiling, uint32_t size = 2) {
    return vizkit::softmax::is_basic_block(tiling.get_srcK(), tiling.get_tailM(), size);
}
inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t size = 2) {
    return vizkit::softmax::is_basic_block(tiling.srcK, tiling.tailM, size);
}

}  // namespace AscendC
