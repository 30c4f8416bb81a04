// opbase's shape inference by NumPy's broadcasting. An unknown length, -1, gives way to any length but 1.
#pragma once

namespace Ops::Base {

inline bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result) {
    std::vector<int64_t> lengths;  // last axis first
    const std::vector<int64_t> unknown_rank = {-2};
    for (const gert::Shape* shape : shapes) {
        const size_t rank = shape->GetDimNum();
        if (lengths == unknown_rank || (rank == 1 && shape->GetDim(0) == -2)) {
            lengths = unknown_rank;
            continue;
        }
        lengths.resize(std::max(lengths.size(), rank), 1);
        for (size_t axis = 0; axis < rank; ++axis) {
            const int64_t own = shape->GetDim(rank - 1 - axis);
            int64_t& joint = lengths[axis];
            if (own == 1 || own == joint) continue;
            if (joint == 1 || joint == -1) {
                joint = own;
            } else if (own != -1) {
                vizkit::host::library_error("The shapes %s cannot be broadcast together.",
                                            vizkit::host::shapes_text(shapes).c_str());
                return false;
            }
        }
    }
    if (shapes.empty()) {
        vizkit::host::library_error("BroadcastShape was given no shapes.");
        return false;
    }
    result->SetDimNum(0);
    for (auto length = lengths.rbegin(); length != lengths.rend(); ++length) result->AppendDim(*length);
    return true;
}

inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result) {
    *result = *first;  // so a result that is also the second shape loses that shape, as in opbase
    return Ops::Base::BroadcastShape({first, second}, result);
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs) {
    std::vector<const gert::Shape*> shapes;
    for (size_t index = 0; index < inputs; ++index) shapes.push_back(context->GetInputShape(index));
    if (std::count(shapes.begin(), shapes.end(), nullptr) || !context->GetOutputShape(0)) {
        vizkit::host::library_error("InferShape4Broadcast needs %zu inputs and an output.", inputs);
        return ge::GRAPH_FAILED;
    }
    return Ops::Base::BroadcastShape(shapes, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
    return Ops::Base::InferShape4Broadcast(context, 2);
}

}  // namespace Ops::Base
