// ge's checked arithmetic, which comes with gert::Shape.
#pragma once

namespace ge {

template <typename Left, typename Right, typename Result>
bool AddOverflow(Left left, Right right, Result& sum) { return __builtin_add_overflow(left, right, &sum); }
template <typename Left, typename Right, typename Result>
bool MulOverflow(Left left, Right right, Result& product) { return __builtin_mul_overflow(left, right, &product); }

template <typename Target>
struct IntegerChecker {
    template <typename Value>
    static bool Compat(Value value) {
        Target converted;
        return !__builtin_add_overflow(value, 0, &converted);
    }
};

}  // namespace ge
