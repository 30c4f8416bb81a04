// Tensors as the host sees them: a shape, a dtype, a format, and sometimes values.
#pragma once

namespace gert {

struct ExpandDimsType {
    bool operator==(const ExpandDimsType&) const { return true; }
};

struct StorageFormat {
    StorageFormat() = default;
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType&) : origin_(origin), storage_(storage) {}
    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    ExpandDimsType GetExpandDimsType() const { return {}; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }
    bool operator==(const StorageFormat& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageFormat& other) const { return !(*this == other); }

private:
    ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return dtype_; }
    const StorageFormat& GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    ExpandDimsType GetExpandDimsType() const { return {}; }
    bool IsExist() const { return true; }
    void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
    void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
    void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

private:
    ge::DataType dtype_ = ge::DT_UNDEFINED;
    StorageFormat format_;
};

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
    static bool IsOnDevice(TensorPlacement place) { return place == kOnDeviceHbm || place == kOnDeviceP2p; }
    static bool IsOnHost(TensorPlacement place) { return place == kOnHost || place == kFollowing; }
};

class Tensor : public CompileTimeTensorDesc {
public:
    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
    TensorPlacement GetPlacement() const { return kOnHost; }

    // Until vizkit has sent the values, this memory cannot be read, and the first read asks for them.
    const void* GetAddr() const { return values_; }
    void* GetAddr() { return values_; }
    template <typename T>
    const T* GetData() const { return static_cast<const T*>(values_); }
    template <typename T>
    T* GetData() { return static_cast<T*>(values_); }
    void set_values(void* values) { values_ = values; }

private:
    StorageShape shape_;
    void* values_ = nullptr;
};

using TensorRange = Range<Tensor>;

}  // namespace gert
