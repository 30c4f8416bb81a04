// ge's own Shape, in which the high-level library takes shapes, and the graph's description of a tensor.
#pragma once

#include "refused.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& lengths) : lengths_(lengths) {}

    std::vector<int64_t> GetDims() const { return lengths_; }
    size_t GetDimNum() const { return has(-2) ? 0 : lengths_.size(); }
    int64_t GetDim(size_t axis) const { return axis < lengths_.size() ? lengths_[axis] : 0; }
    graphStatus SetDim(size_t axis, int64_t length) {
        if (axis >= lengths_.size()) return GRAPH_FAILED;
        lengths_[axis] = length;
        return GRAPH_SUCCESS;
    }
    // Unlike a gert::Shape's, a scalar's size is 0. So is a size that overflows.
    int64_t GetShapeSize() const {
        if (has(-1) || has(-2)) return -1;
        int64_t size = !lengths_.empty();
        for (int64_t length : lengths_) {
            if (MulOverflow(size, length, size)) return 0;
        }
        return size;
    }

private:
    bool has(int64_t length) const { return std::count(lengths_.begin(), lengths_.end(), length); }
    std::vector<int64_t> lengths_;
};

class TensorDesc {
public:
    TensorDesc() = default;
    explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT)
        : shape_(shape), format_(format), dtype_(dtype) {}
    void Update(const Shape& shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT) {
        *this = TensorDesc(shape, format, dtype);
    }
    Shape GetShape() const { return shape_; }
    Format GetFormat() const { return format_; }
    DataType GetDataType() const { return dtype_; }
    void SetShape(const Shape& shape) { shape_ = shape; }
    void SetFormat(Format format) { format_ = format; }
    void SetDataType(DataType dtype) { dtype_ = dtype; }

#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(ge::TensorDesc, Result, Name)
    VIZKIT_METHOD(Shape, GetOriginShape) VIZKIT_METHOD(void, SetOriginShape)
    VIZKIT_METHOD(Format, GetOriginFormat) VIZKIT_METHOD(void, SetOriginFormat)
    VIZKIT_METHOD(graphStatus, GetShapeRange) VIZKIT_METHOD(graphStatus, SetShapeRange)
    VIZKIT_METHOD(int64_t, GetRealDimCnt) VIZKIT_METHOD(void, SetRealDimCnt)
    VIZKIT_METHOD(int64_t, GetSize) VIZKIT_METHOD(void, SetSize) VIZKIT_METHOD(void, SetName)
    VIZKIT_METHOD(graphStatus, SetUnknownDimNumShape)
#undef VIZKIT_METHOD

private:
    Shape shape_;
    Format format_ = FORMAT_ND;
    DataType dtype_ = DT_FLOAT;
};

class Tensor {
public:
    Tensor() = default;
    explicit Tensor(const TensorDesc&, VIZKIT_ANY_4) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(ge::Tensor, Result, Name)
    VIZKIT_METHOD(TensorDesc, GetTensorDesc) VIZKIT_METHOD(graphStatus, SetTensorDesc)
    VIZKIT_METHOD(uint8_t*, GetData) VIZKIT_METHOD(graphStatus, SetData) VIZKIT_METHOD(size_t, GetSize)
    VIZKIT_METHOD(DataType, GetDataType) VIZKIT_METHOD(Format, GetFormat)
#undef VIZKIT_METHOD
};

}  // namespace ge
