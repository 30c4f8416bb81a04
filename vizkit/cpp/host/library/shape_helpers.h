// opbase's marks for what is not known yet: -1 is an unknown length, and the shape [-2] an unknown rank.
#pragma once

namespace Ops::Base {

template <typename Rank, typename Axis>
bool CheckAxisBounds(const Rank rank, const Axis axis) {
    if (rank == 0) return axis == 0;
    return -int64_t(rank) <= int64_t(axis) && int64_t(axis) < int64_t(rank);
}

inline bool IsUnknownRank(const gert::Shape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == -2; }
inline void SetUnknownRank(gert::Shape& shape) { shape = gert::Shape({-2}); }

inline bool IsUnknownShape(const gert::Shape& shape) {
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape.GetDim(axis) == -1) return true;
    }
    return false;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
    if (rank < 0) return vizkit::host::library_error("SetUnknownShape was given the rank %" PRId64 ".", rank);
    shape.SetDimNum(rank);
    for (int64_t axis = 0; axis < rank; ++axis) shape.SetDim(axis, -1);
}

}  // namespace Ops::Base
