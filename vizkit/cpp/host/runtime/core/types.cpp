// The bodies of core/ge_types.h and core/shapes.h.
#include "state.h"

namespace ge {

const std::vector<int64_t> UNKNOWN_SHAPE __attribute__((init_priority(102))) = {-1};
const std::vector<int64_t> UNKNOWN_RANK __attribute__((init_priority(102))) = {-2};
const std::vector<int64_t> DUMMY_SHAPE __attribute__((init_priority(102))) = {-3};

int GetSizeByDataType(DataType dtype) {
#define X(name, number, size) if (dtype == name) return size;
    VIZKIT_DTYPES(X)
#undef X
    return -1;
}

int64_t GetSizeInBytes(int64_t count, DataType dtype) {
    uint32_t length = 0;
    int64_t size = 0;
    if (count < 0 || !TypeUtils::GetDataTypeLength(dtype, length)) return -1;
    if (length < kDataTypeSizeBitOffset) return __builtin_mul_overflow(count, length, &size) ? -1 : size;
    if (__builtin_mul_overflow(count, length - kDataTypeSizeBitOffset, &size)) return -1;
    return size / 8 + (size % 8 != 0);
}

const char* GetFormatName(Format format) {
#define X(name) if (GetPrimaryFormat(format) == FORMAT_##name) return #name;
    VIZKIT_FORMATS(X)
#undef X
    return "UNKNOWN";
}

bool TypeUtils::GetDataTypeLength(DataType dtype, uint32_t& length) {
    int size = dtype == DT_STRING || dtype == DT_STRING_REF ? 16 : GetSizeByDataType(dtype);
    if (size > 0) length = size;
    return size > 0;
}

std::string TypeUtils::DataTypeToSerialString(DataType dtype) {
    if (dtype == DT_BF16) return "DT_BFLOAT16";
#define X(name, number, size) if (dtype == name) return #name;
    VIZKIT_DTYPES(X)
#undef X
    return "UNDEFINED";
}

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
    for (int number = 0; number < DT_MAX; ++number) {
        if (name != "UNDEFINED" && name == DataTypeToSerialString(DataType(number))) return DataType(number);
    }
    return name == "DT_FLOAT32" ? DT_FLOAT : DT_UNDEFINED;
}

std::string TypeUtils::FormatToSerialString(Format format) { return GetFormatName(format); }

Format TypeUtils::SerialStringToFormat(const std::string& name) {
    for (int number = 0; number < FORMAT_END; ++number) {
        if (name == GetFormatName(Format(number))) return Format(number);
    }
    return FORMAT_RESERVED;
}

Format TypeUtils::DataFormatToFormat(const std::string& name) {
    for (Format format : {FORMAT_NCHW, FORMAT_NHWC, FORMAT_NDHWC, FORMAT_NCDHW, FORMAT_ND}) {
        if (name == GetFormatName(format)) return format;
    }
    return FORMAT_RESERVED;
}

}  // namespace ge

namespace vizkit::host {

Dimensions::Dimensions(std::initializer_list<int64_t> values) {
    if (values.size() > kMaxDimNum) return;
    for (int64_t value : values) append(value);
}

bool Dimensions::operator==(const Dimensions& other) const {
    return rank_ == other.rank_ && memcmp(values_, other.values_, std::min(rank_, kMaxDimNum) * sizeof(int64_t)) == 0;
}

int64_t Dimensions::value_at(size_t index) const { return index < kMaxDimNum ? values_[index] : kInvalidDimValue; }

void Dimensions::set_value(size_t index, int64_t value) {
    if (index >= kMaxDimNum) return;
    values_[index] = value;
    rank_ = std::max(rank_, index);  // the vendor's too leaves the rank one short of a new last axis
}

void Dimensions::append(int64_t value) {
    if (rank_ < kMaxDimNum) values_[rank_++] = value;
}

}  // namespace vizkit::host

int64_t gert::Shape::GetShapeSize() const {
    int64_t size = 1;
    for (size_t axis = 0; axis < GetDimNum(); ++axis) {
        if (__builtin_mul_overflow(size, GetDim(axis), &size)) return kInvalidDimValue;
    }
    return size;
}
