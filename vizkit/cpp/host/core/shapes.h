// Shapes. As in the vendor's, an index past the rank is not an error.
#pragma once

namespace vizkit::host {
// What a shape and its strides have in common.
class Dimensions {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Dimensions() = default;
    Dimensions(std::initializer_list<int64_t> values);
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    const int64_t& operator[](size_t index) const { return values_[index]; }
    int64_t& operator[](size_t index) { return values_[index]; }
    bool operator==(const Dimensions& other) const;
    bool operator!=(const Dimensions& other) const { return !(*this == other); }

protected:
    int64_t value_at(size_t index) const;
    void set_value(size_t index, int64_t value);
    void append(int64_t value);

private:
    size_t rank_ = 0;
    int64_t values_[kMaxDimNum] = {};
};
}  // namespace vizkit::host

namespace gert {

struct Shape : vizkit::host::Dimensions {
    Shape() {}
    Shape(const std::initializer_list<int64_t>& dims) : Dimensions(dims) {}
    int64_t GetDim(size_t index) const { return value_at(index); }
    void SetDim(size_t index, int64_t value) { set_value(index, value); }
    Shape& AppendDim(int64_t value) { return append(value), *this; }
    int64_t GetShapeSize() const;
    bool IsScalar() const { return GetDimNum() == 0; }
    void SetScalar() { SetDimNum(0); }
};

struct Stride : vizkit::host::Dimensions {
    Stride() {}
    Stride(const std::initializer_list<int64_t>& strides) : Dimensions(strides) {}
    int64_t GetStride(size_t index) const { return value_at(index); }
    void SetStride(size_t index, int64_t value) { set_value(index, value); }
    Stride& AppendStride(int64_t value) { return append(value), *this; }
};

struct StorageShape {
    StorageShape() {}
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage) {}
    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_, storage_;
};

template <typename T>
class Range {
public:
    Range() = default;
    Range(T* least, T* most) : least_(least), most_(most) {}
    explicit Range(T* only) : least_(only), most_(only) {}
    T* GetMin() const { return least_; }
    T* GetMax() const { return most_; }
    void SetMin(T* least) { least_ = least; }
    void SetMax(T* most) { most_ = most; }
    bool operator==(const Range& other) const { return *least_ == *other.least_ && *most_ == *other.most_; }

private:
    T *least_ = nullptr, *most_ = nullptr;
};

}  // namespace gert
