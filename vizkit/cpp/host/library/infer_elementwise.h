// opbase's shape inference for an operator whose first output has the shape of its first input.
#pragma once

namespace Ops::Base {

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
    if (!context->GetInputShape(0) || !context->GetOutputShape(0)) {
        vizkit::host::library_error("InferShape4Elewise needs an input and an output.");
        return ge::GRAPH_FAILED;
    }
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

}  // namespace Ops::Base
