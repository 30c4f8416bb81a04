// PTO's tiles and views of GM. They only describe memory; pto-inst.hpp has the instructions.
#pragma once

#include "kernel_operator.h"

#define AICORE __aicore__
#define PTO_INLINE inline
#define PTO_INTERNAL AICORE inline
#define __tf__
#define __in__
#define __out__

namespace pto {

constexpr int DYNAMIC = -1;  // a size that the constructor gives
constexpr int REPEAT_BYTE = 256, REPEAT_MAX = 255, BLOCK_BYTE_SIZE = 32;

enum class TileType { Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight, Ctrl };
enum class BLayout { RowMajor, ColMajor };
enum class SLayout { NoneBox, RowMajor, ColMajor };
enum class Layout { ND, DN, NZ };
enum class PadValue : uint64_t { Null, Zero, Max, Min };

// Five numbers. The constructor takes either all of them, or just the dynamic ones.
template <int64_t... fixed>
struct FiveNumbers {
    int64_t values[5] = {(fixed == DYNAMIC ? 1 : fixed)...};

    FiveNumbers() = default;
    template <typename... Rest>
    FiveNumbers(int64_t first, Rest... rest) {
        constexpr int count = 1 + sizeof...(rest);
        static_assert(count == 5 || count == ((fixed == DYNAMIC) + ...), "Give a number for each dynamic dimension.");
        const int64_t given[] = {first, int64_t(rest)...}, written[] = {fixed...};
        for (int at = 0, next = 0; at < 5; at++) {
            if (written[at] == DYNAMIC) values[at] = given[count == 5 ? at : next++];
        }
    }
};
template <int64_t a = DYNAMIC, int64_t b = DYNAMIC, int64_t c = DYNAMIC, int64_t d = DYNAMIC, int64_t e = DYNAMIC>
struct Shape : FiveNumbers<a, b, c, d, e> {
    using FiveNumbers<a, b, c, d, e>::FiveNumbers;
};
template <int64_t a = DYNAMIC, int64_t b = DYNAMIC, int64_t c = DYNAMIC, int64_t d = DYNAMIC, int64_t e = DYNAMIC>
struct Stride : FiveNumbers<a, b, c, d, e> {
    using FiveNumbers<a, b, c, d, e>::FiveNumbers;
};

template <typename T, typename Sizes, typename Steps, Layout order = Layout::ND>
class GlobalTensor {
public:
    using DType = T;
    using Shape = Sizes;
    using Stride = Steps;
    static constexpr Layout layout = order;

    GlobalTensor(T* start = nullptr, const Shape& shape = {}, const Stride& stride = {})
        : start_(start), shape_(shape), stride_(stride) {}
    T* data() const { return start_; }
    void SetAddr(T* start) { start_ = start; }
    int64_t GetShape(int dimension) const { return shape_.values[dimension]; }
    int64_t GetStride(int dimension) const { return stride_.values[dimension]; }

private:
    T* start_;
    Shape shape_;
    Stride stride_;
};

template <TileType place, typename T, int rows, int cols, BLayout order = BLayout::RowMajor, int validRows = rows,
          int validCols = cols, SLayout boxes = SLayout::NoneBox, int boxBytes = 512, PadValue pad = PadValue::Null>
class Tile {
public:
    using DType = T;
    static constexpr TileType Loc = place;
    static constexpr int Rows = rows, Cols = cols, Numel = rows * cols, ValidRow = validRows, ValidCol = validCols;
    static constexpr bool isRowMajor = order == BLayout::RowMajor, isBoxedLayout = boxes != SLayout::NoneBox;
    static constexpr int RowStride = isRowMajor ? cols : 1, ColStride = isRowMajor ? 1 : rows;
    static constexpr PadValue PadVal = pad;
    static_assert(rows > 0 && cols > 0 && validRows <= rows && validCols <= cols,
                  "A tile's valid region must fit in its capacity.");
    static_assert(isBoxedLayout || (isRowMajor ? cols : rows) * sizeof(T) % BLOCK_BYTE_SIZE == 0,
                  "A tile's rows, or a column-major tile's columns, must be a multiple of 32 bytes long.");

    Tile() = default;
    Tile(unsigned rowCount, unsigned colCount) { SetValidShape(rowCount, colCount); }
    Tile(unsigned count) {
        static_assert((validRows == DYNAMIC) != (validCols == DYNAMIC), "Give a number for each dynamic dimension.");
        (validRows == DYNAMIC ? valid_rows_ : valid_cols_) = count;
    }

    unsigned GetValidRow() const { return valid_rows_; }
    unsigned GetValidCol() const { return valid_cols_; }
    void SetValidRow(unsigned count) {
        static_assert(validRows == DYNAMIC, "Only a dynamic number of valid rows can be set.");
        valid_rows_ = count;
    }
    void SetValidCol(unsigned count) {
        static_assert(validCols == DYNAMIC, "Only a dynamic number of valid columns can be set.");
        valid_cols_ = count;
    }
    void SetValidShape(unsigned rowCount, unsigned colCount) { SetValidRow(rowCount), SetValidCol(colCount); }

    T GetValue(uint32_t offset, VIZKIT_SITE) const { return elements_.GetValue(offset, site); }
    void SetValue(uint32_t offset, T value, VIZKIT_SITE) { elements_.SetValue(offset, value, site); }

    void assign(uint64_t address, vizkit::Site site) {
        if (place != TileType::Vec) vizkit::call(site, "refuse", "a tile outside UB");
        if (isBoxedLayout) vizkit::call(site, "refuse", "a tile with an SLayout");
        elements_ = AscendC::LocalTensor<T>(vizkit::call(site, "pto", "assign", *this, int64_t(address)));
    }
    void pack(vizkit::Words& words) const {
        words.put(vizkit::LIST, 7);
        words.add(elements_.row), words.add(vizkit::Dtype<T>{}), words.add(rows), words.add(cols);
        words.add(valid_rows_), words.add(valid_cols_), words.add(order);
    }

private:
    AscendC::LocalTensor<T> elements_;
    int valid_rows_ = validRows, valid_cols_ = validCols;
};

}  // namespace pto
