// A parameter struct's integer field. It holds what the device's would, and remembers what it was given.
#pragma once

namespace vizkit {

template <typename T>
class CheckedField {
public:
    CheckedField() = default;
    // Explicit, or `condition ? field : 0` would be ambiguous.
    explicit constexpr CheckedField(int64_t given) : given_(given) {}
    constexpr operator T() const { return T(given_); }

    constexpr CheckedField& operator=(int64_t given) { return given_ = given, *this; }
#define VIZKIT_ASSIGN(op) \
    template <typename U> \
    constexpr CheckedField& operator op##=(const U& other) { return *this = T(given_) op other; }
    VIZKIT_ASSIGN(+) VIZKIT_ASSIGN(-) VIZKIT_ASSIGN(*) VIZKIT_ASSIGN(/) VIZKIT_ASSIGN(%)
    VIZKIT_ASSIGN(&) VIZKIT_ASSIGN(|) VIZKIT_ASSIGN(^) VIZKIT_ASSIGN(<<) VIZKIT_ASSIGN(>>)
#undef VIZKIT_ASSIGN
    constexpr CheckedField& operator++() { return *this += 1; }
    constexpr CheckedField& operator--() { return *this -= 1; }
    constexpr T operator++(int) { return T(*this += 1) - 1; }
    constexpr T operator--(int) { return T(*this -= 1) + 1; }

    void pack(Words& words) const {
        if (T(given_) == given_) words.put(SIGNED, given_);
        else words.put(WRAPPED, T(given_), given_, 8 * sizeof(T));
    }

private:
    int64_t given_;
};

// A kernel that needs a field's exact type, to bind a reference or deduce a template, is built with plain ones.
#ifdef VIZKIT_PLAIN_FIELDS
template <typename T>
using Field = T;
#else
template <typename T>
using Field = CheckedField<T>;
#endif

}  // namespace vizkit
