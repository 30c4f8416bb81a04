// The graph's side of an operator: ge::Operator and REG_OP. It compiles, but nothing here ever runs it.
#pragma once

#include "graph_tensors.h"

namespace ge {

using std::function;
using std::map;
using std::shared_ptr;
using std::string;
using std::vector;

class Operator {
public:
    Operator() = default;
    explicit Operator(const std::string&, VIZKIT_ANY_4) {}
    std::string GetName() const { vizkit::host::unmodelled("ge::Operator::GetName"); }
    std::string GetOpType() const { vizkit::host::unmodelled("ge::Operator::GetOpType"); }
    graphStatus GetName(AscendString&) const { vizkit::host::unmodelled("ge::Operator::GetName"); }
    graphStatus GetOpType(AscendString&) const { vizkit::host::unmodelled("ge::Operator::GetOpType"); }

#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(ge::Operator, Result, Name)
    VIZKIT_METHOD(TensorDesc, GetInputDesc) VIZKIT_METHOD(TensorDesc, GetOutputDesc)
    VIZKIT_METHOD(TensorDesc, GetInputDescByName) VIZKIT_METHOD(TensorDesc, GetOutputDescByName)
    VIZKIT_METHOD(TensorDesc, GetDynamicInputDesc) VIZKIT_METHOD(TensorDesc, GetDynamicOutputDesc)
    VIZKIT_METHOD(graphStatus, UpdateInputDesc) VIZKIT_METHOD(graphStatus, UpdateOutputDesc)
    VIZKIT_METHOD(graphStatus, UpdateDynamicInputDesc) VIZKIT_METHOD(graphStatus, UpdateDynamicOutputDesc)
    VIZKIT_METHOD(graphStatus, TryGetInputDesc) VIZKIT_METHOD(graphStatus, GetInputConstData)
    VIZKIT_METHOD(size_t, GetInputsSize) VIZKIT_METHOD(size_t, GetOutputsSize)
    VIZKIT_METHOD(int32_t, GetDynamicInputNum) VIZKIT_METHOD(int32_t, GetDynamicOutputNum)
    VIZKIT_METHOD(graphStatus, GetAttr) VIZKIT_METHOD(Operator&, SetAttr) VIZKIT_METHOD(Operator&, SetInput)
    VIZKIT_METHOD(bool, IsEmpty)
#undef VIZKIT_METHOD
};

}  // namespace ge

namespace vizkit::host {

struct GraphClauses {
    GraphClauses skip() { return *this; }
};

}  // namespace vizkit::host

// REG_OP(Add).INPUT(...).OP_END_FACTORY_REG(Add) is one chain of calls, inside a class that the last one closes.
#define REG_OP(Type)               \
    namespace op {                 \
    struct Type : ::ge::Operator { \
        using Operator::Operator;  \
        void clauses() { ::vizkit::host::GraphClauses()
#define OP_END_FACTORY_REG(Type) skip(); } }; }
#define INPUT(...) skip()
#define OPTIONAL_INPUT(...) skip()
#define DYNAMIC_INPUT(...) skip()
#define OUTPUT(...) skip()
#define DYNAMIC_OUTPUT(...) skip()
#define ATTR(...) skip()
#define REQUIRED_ATTR(...) skip()
#define DATATYPE(...) skip()
#define GRAPH(...) skip()
#define DYNAMIC_GRAPH(...) skip()

#define IMPLEMT_COMMON_INFERFUNC(name) static ::ge::graphStatus name(::ge::Operator& op)
#define IMPLEMT_INFERFUNC(Type, name) static ::ge::graphStatus name(::ge::Operator& op)
#define IMPLEMT_INFERFORMAT_FUNC(Type, name) static ::ge::graphStatus name(::ge::Operator& op)
#define IMPLEMT_VERIFIER(Type, name) static ::ge::graphStatus name(::ge::Operator& op)
#define COMMON_INFER_FUNC_REG(...) static_assert(true)
#define INFER_FUNC_REG(...) static_assert(true)
#define INFER_FORMAT_FUNC_REG(...) static_assert(true)
#define VERIFY_FUNC_REG(...) static_assert(true)
