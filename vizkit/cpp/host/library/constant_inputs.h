// opbase's ways to read an integer input's values on the host.
#pragma once

#include "log_text.h"

namespace vizkit::host {

// Calls `read` with the input and a zero of its C++ type.
template <typename Context, typename Read>
bool read_integers(const char* caller, const Context* context, int64_t index, Read read) {
    const gert::Tensor* tensor = context ? context->GetInputTensor(index) : nullptr;
    if (tensor == nullptr) {
        library_error("%s finds no input %" PRId64 ".", caller, index);
        return false;
    }
    switch (tensor->GetDataType()) {
        case ge::DT_INT32: return read(tensor, int32_t());
        case ge::DT_INT64: return read(tensor, int64_t());
        case ge::DT_UINT32: return read(tensor, uint32_t());
        case ge::DT_UINT64: return read(tensor, uint64_t());
        default:
            library_error("%s reads 32-bit and 64-bit integers, but input %" PRId64 " is %s.", caller, index,
                          Ops::Base::ToString(tensor->GetDataType()).c_str());
            return false;
    }
}

}  // namespace vizkit::host

namespace Ops::Base {

using namespace ge;

template <typename Stored, typename Wanted>
bool GetValueToInteger(const gert::Tensor* tensor, Wanted& value) {
    const Stored* values = tensor->GetData<Stored>();
    if (values == nullptr || tensor->GetSize() == 0) {
        vizkit::host::library_error("An input from which a number is read holds none.");
        return false;
    }
    value = static_cast<Wanted>(values[0]);
    return true;
}

template <typename Stored>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
    const Stored* values = tensor->GetData<Stored>();
    if (values == nullptr) {
        vizkit::host::library_error("An input from which a shape is read has no values.");
        return false;
    }
    shape.SetDimNum(0);
    for (int64_t axis = 0; axis < tensor->GetShapeSize(); ++axis) shape.AppendDim(values[axis]);
    return true;
}

template <typename Context, typename Wanted>
bool GetConstInt(const Context* context, int64_t index, Wanted& value) {
    return vizkit::host::read_integers("GetConstInt", context, index, [&](auto* tensor, auto zero) {
        return GetValueToInteger<decltype(zero)>(tensor, value);
    });
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape) {
    return vizkit::host::read_integers("GetConstIntToShape", context, index, [&](auto* tensor, auto zero) {
        return GetValueToShape<decltype(zero)>(tensor, shape);
    });
}

}  // namespace Ops::Base
