// The names in which a kernel for the newer chips describes its computation as a graph of types. A tiler shared with
// older chips includes such a description without using it, so these types are empty.
#pragma once

#ifndef __aicore__
#define __aicore__
#define __global__
#define __gm__
#endif
#define MAKE_CONST(Type, value) ::Ops::Base::Elems<Type>

namespace Ops::Base {

enum class MemLevel : uint8_t { LEVEL_0, LEVEL_1, LEVEL_2 };
template <MemLevel = MemLevel::LEVEL_0, bool = false> struct MemOptCfg {};
template <typename...> struct Elems {};
template <typename...> struct Bind {};
template <typename...> struct DAGSch {};
struct half {
    uint16_t value;
};
struct bfloat16_t {
    uint16_t value;
};
template <typename> struct LocalTensor {};
template <typename> struct GlobalTensor {};

#define VIZKIT_TYPES(Name) template <typename...> struct Name {};

namespace Placeholder {

enum HolderScope { GM, VECTOR };
template <HolderScope = GM, int = 0> struct InAttr {};
template <HolderScope = GM> struct ScopeAttr {};
template <int = 0> struct ScalarAttr {};
template <typename, int, typename = void> struct Var {};
VIZKIT_TYPES(In0) VIZKIT_TYPES(In1) VIZKIT_TYPES(In2) VIZKIT_TYPES(In3) VIZKIT_TYPES(In4) VIZKIT_TYPES(In5)
VIZKIT_TYPES(In6) VIZKIT_TYPES(In7) VIZKIT_TYPES(In8) VIZKIT_TYPES(In9) VIZKIT_TYPES(In10) VIZKIT_TYPES(In11)
VIZKIT_TYPES(Out0) VIZKIT_TYPES(Out1) VIZKIT_TYPES(Out2) VIZKIT_TYPES(Out3) VIZKIT_TYPES(Out4) VIZKIT_TYPES(Out5)
VIZKIT_TYPES(Out6) VIZKIT_TYPES(Out7) VIZKIT_TYPES(Out8) VIZKIT_TYPES(Out9)

}  // namespace Placeholder

namespace Vec {

#define VIZKIT_ONE_TYPE(Name) template <typename, int...> struct Name {};
#define VIZKIT_TWO_TYPES(Name) template <typename, typename, int...> struct Name {};
VIZKIT_ONE_TYPE(Duplicate) VIZKIT_ONE_TYPE(Reciprocal) VIZKIT_ONE_TYPE(Log) VIZKIT_ONE_TYPE(Copy) VIZKIT_ONE_TYPE(Abs)
VIZKIT_ONE_TYPE(Exp) VIZKIT_ONE_TYPE(Sin) VIZKIT_ONE_TYPE(Cos) VIZKIT_ONE_TYPE(AtanPolyApprox) VIZKIT_ONE_TYPE(Erf)
VIZKIT_ONE_TYPE(Erfc) VIZKIT_ONE_TYPE(Sqrt) VIZKIT_ONE_TYPE(ReduceOp) VIZKIT_ONE_TYPE(Truncate) VIZKIT_ONE_TYPE(Add)
VIZKIT_ONE_TYPE(Fmod) VIZKIT_ONE_TYPE(FmodHighPrecision) VIZKIT_ONE_TYPE(Adds) VIZKIT_ONE_TYPE(Relu)
VIZKIT_ONE_TYPE(Max) VIZKIT_ONE_TYPE(Maxs) VIZKIT_ONE_TYPE(Min) VIZKIT_ONE_TYPE(Mins) VIZKIT_ONE_TYPE(Sub)
VIZKIT_ONE_TYPE(Mul) VIZKIT_ONE_TYPE(Muls) VIZKIT_ONE_TYPE(Div) VIZKIT_ONE_TYPE(DivHighPrecision) VIZKIT_ONE_TYPE(Divs)
VIZKIT_ONE_TYPE(Subs) VIZKIT_ONE_TYPE(LeakyRelu) VIZKIT_ONE_TYPE(And) VIZKIT_ONE_TYPE(Ands) VIZKIT_ONE_TYPE(Or)
VIZKIT_ONE_TYPE(Ors) VIZKIT_ONE_TYPE(Power) VIZKIT_ONE_TYPE(FusedMulAdd) VIZKIT_ONE_TYPE(Axpy) VIZKIT_ONE_TYPE(CopyIn)
VIZKIT_ONE_TYPE(CopyInBrc) VIZKIT_ONE_TYPE(Brc) VIZKIT_ONE_TYPE(CopyOut) VIZKIT_ONE_TYPE(Not)
VIZKIT_ONE_TYPE(ReduceMaxOp) VIZKIT_ONE_TYPE(ReduceMinOp) VIZKIT_ONE_TYPE(ReduceProdOp) VIZKIT_ONE_TYPE(ReduceSumOp)
VIZKIT_ONE_TYPE(ReduceAnyOp) VIZKIT_ONE_TYPE(ReduceAllOp)
VIZKIT_TWO_TYPES(Cast) VIZKIT_TWO_TYPES(Compare) VIZKIT_TWO_TYPES(Select) VIZKIT_TWO_TYPES(Sqrt0ULP)
VIZKIT_TWO_TYPES(ElemwiseUnaryOP)
template <typename, typename, typename, int...> struct ElemwiseBinaryOP {};
template <typename, typename, typename, typename, int...> struct ElemwiseTernaryOP {};
template <typename, typename, typename, typename, typename, int...> struct ElemwiseQuaternaryOP {};
template <typename, typename, typename, typename, typename, typename, int...> struct ElemwiseQuinaryOP {};
VIZKIT_TYPES(Elemwise6OP) VIZKIT_TYPES(Elemwise7OP) VIZKIT_TYPES(Elemwise8OP) VIZKIT_TYPES(Elemwise9OP)
VIZKIT_TYPES(Elemwise10OP) VIZKIT_TYPES(Elemwise11OP)
#undef VIZKIT_ONE_TYPE
#undef VIZKIT_TWO_TYPES

}  // namespace Vec

#undef VIZKIT_TYPES

}  // namespace Ops::Base
