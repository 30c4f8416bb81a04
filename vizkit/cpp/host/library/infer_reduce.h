// opbase's shape inference for a reduction, whose axes are its second input and whose first attribute keeps them.
#pragma once

#include "log_text.h"
#include "shape_helpers.h"

namespace vizkit::host {

inline ge::graphStatus refuse_axis(int64_t axis, const gert::Shape& shape) {
    library_error("The shape %s has no axis %" PRId64 " to reduce.", shape_text(shape).c_str(), axis);
    return ge::GRAPH_FAILED;
}

}  // namespace vizkit::host

namespace Ops::Base {

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    *result = *shape;
    if (IsUnknownRank(*shape)) return ge::GRAPH_SUCCESS;
    const int64_t rank = shape->GetDimNum();
    for (const T* axis = axes; axis < axes + count; ++axis) {
        if (!CheckAxisBounds(std::max<int64_t>(rank, 1), *axis)) return vizkit::host::refuse_axis(*axis, *shape);
        if (rank > 0) result->SetDim((*axis + rank) % rank, 1);
    }
    return ge::GRAPH_SUCCESS;
}

// As in opbase, an axis is checked only when the search for some dimension gets as far as it.
template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result) {
    if (IsUnknownRank(*shape)) {
        SetUnknownRank(*result);
        return ge::GRAPH_SUCCESS;
    }
    const int64_t rank = shape->GetDimNum();
    result->SetDimNum(0);
    for (int64_t dimension = 0; dimension < rank; ++dimension) {
        const T* found = std::find_if(axes, axes + count, [&](T axis) {
            return !CheckAxisBounds(rank, axis) || (axis + rank) % rank == dimension;
        });
        if (found == axes + count) {
            result->AppendDim(shape->GetDim(dimension));
        } else if (!CheckAxisBounds(rank, *found)) {
            return vizkit::host::refuse_axis(*found, *shape);
        }
    }
    return ge::GRAPH_SUCCESS;
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, const bool keep,
                           gert::Shape* result) {
    if (keep) return Ops::Base::ReduceDimsWithKeepDims(shape, axes->GetData<T>(), count, result);
    return Ops::Base::ReduceDimsWithoutKeepDims(shape, axes->GetData<T>(), count, result);
}

inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
    const gert::Shape* shape = context->GetInputShape(0);
    const gert::Tensor* axes = context->GetInputTensor(1);
    const bool* keep = context->GetAttrs() ? context->GetAttrs()->GetAttrPointer<bool>(0) : nullptr;
    gert::Shape* result = context->GetOutputShape(0);
    if (!shape || !axes || !keep || !result || axes->GetShapeSize() < 0) {
        vizkit::host::library_error("InferShape4Reduce needs a tensor, its axes, an attribute and an output.");
        return ge::GRAPH_FAILED;
    }
    const int32_t count = axes->GetShapeSize();
    if (count == 0) {
        *result = *shape;
        return ge::GRAPH_SUCCESS;
    }
    if (axes->GetDataType() == ge::DT_INT32) return ReduceDims<int32_t>(shape, axes, count, *keep, result);
    if (axes->GetDataType() == ge::DT_INT64) return ReduceDims<int64_t>(shape, axes, count, *keep, result);
    vizkit::host::library_error("The axes are %s, not int32 or int64.", ToString(axes->GetDataType()).c_str());
    return ge::GRAPH_FAILED;
}

}  // namespace Ops::Base
