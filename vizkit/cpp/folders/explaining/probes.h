// What probing.py inserts in a copy of a tiler. Each probe passes its value on, and tells trials.cpp of it.
#pragma once

namespace vizkit::probe {

using Site = uint64_t;

// The kinds are those of events.py.
struct Value {
    char kind = '?';
    uint64_t bits = 0;
    char text[48] = "";
};

struct Event;
bool compared(Site site, bool is_quantity, bool outcome, const Value& left = {}, const Value& right = {});
int nudge_for(Site site, const Value& value);
void copying_from(const void* address);
void wrote(Site site, const void* address, size_t size);

template <typename T>
constexpr bool is_whole = std::is_integral_v<T> || std::is_enum_v<T>;
template <typename T>
constexpr bool is_number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
template <typename T>
constexpr bool is_scoped_enum = std::is_enum_v<T> && !std::is_convertible_v<T, int>;
template <typename T>
using IfClass = std::enable_if_t<std::is_class_v<std::decay_t<T>>, int>;
template <typename T>
using UnlessClass = std::enable_if_t<!std::is_class_v<T>, int>;

Value text_value(const char* text);

template <typename T, T value>
const char* spelling() { return __PRETTY_FUNCTION__; }
Value enum_value(int64_t number, std::initializer_list<const char*> spellings);

template <typename T, size_t... numbers>
Value named_value(T value, std::index_sequence<numbers...>) {
    return enum_value(int64_t(value), {spelling<T, T(numbers)>()...});
}

template <typename T>
Value value_of(const T& value) {
    if constexpr (std::is_same_v<T, ge::DataType>) return {'t', uint64_t(value)};
    else if constexpr (std::is_same_v<T, ge::Format>) return {'F', uint64_t(value)};
    else if constexpr (std::is_same_v<T, bool>) return {'b', value};
    else if constexpr (is_scoped_enum<T>) return named_value(value, std::make_index_sequence<16>());
    else if constexpr (is_whole<T>) return {std::is_unsigned_v<T> ? 'u' : 'i', uint64_t(value)};
    else if constexpr (std::is_same_v<T, std::string>) return text_value(value.c_str());
    else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        Value held{sizeof(T) == 4 ? 'f' : 'd'};
        memcpy(&held.bits, &value, sizeof value);
        return held;
    } else return {};
}

// The values that the comparison sees: beside an unsigned number, -1 is a large one.
template <typename A, typename B>
Value operand(const A& value, const B&) {
    constexpr bool converts = std::is_convertible_v<A, int> && std::is_convertible_v<B, int> && !std::is_same_v<A, B>;
    if constexpr (converts && std::is_scalar_v<A> && std::is_scalar_v<B>) return value_of(decltype(A() + B())(value));
    else if constexpr (std::is_same_v<A, const char*> && std::is_same_v<B, std::string>) return text_value(value);
    else return value_of(value);
}

// `a <= b` becomes `a <= between(...) <= b`, so the compiler itself finds the operands.
struct Between {
    Site site;
    bool is_quantity;
};
inline Between between(Site site, bool is_quantity) { return {site, is_quantity}; }

template <typename A>
struct Left {
    Between probe;
    A value;

    template <typename B>
    bool report(bool outcome, const B& right) const {
        bool is_quantity = probe.is_quantity && is_number<std::decay_t<A>> && is_number<B>;
        return compared(probe.site, is_quantity, outcome, operand(value, right), operand(right, value));
    }
};

// Scalars go by value, since a bit-field or a class's constant has no address.
#define VIZKIT_COMPARISON(op) \
    template <typename A, UnlessClass<A> = 0> \
    Left<A> operator op(A value, Between probe) { return {probe, value}; } \
    template <typename A, IfClass<A> = 0> \
    Left<A&&> operator op(A&& value, Between probe) { return {probe, std::forward<A>(value)}; } \
    template <typename A, typename B, UnlessClass<B> = 0> \
    bool operator op(Left<A>&& left, B right) { return left.report(left.value op right, right); } \
    template <typename A, typename B, IfClass<B> = 0> \
    bool operator op(Left<A>&& left, B&& right) { return left.report(left.value op right, right); }
VIZKIT_COMPARISON(<)
VIZKIT_COMPARISON(<=)
VIZKIT_COMPARISON(>)
VIZKIT_COMPARISON(>=)
VIZKIT_COMPARISON(==)
VIZKIT_COMPARISON(!=)
#undef VIZKIT_COMPARISON

// It lives from before a condition is evaluated until the branch that it chose has ended.
class Decision {
public:
    explicit Decision(Site site);
    ~Decision();
    bool test(bool outcome);

    template <typename T, typename... Labels>
    T choose(T value, Labels... labels) { return T(choose_among(value_of(value), {int64_t(T(labels))...})); }

private:
    int64_t choose_among(const Value& value, std::initializer_list<int64_t> labels);
    Event* event_;
    int alternative_;
};

// A value that may end up in the key.
template <typename T, UnlessClass<T> = 0>
T given(Site site, T value) {
    if constexpr (is_whole<T>) {
        const int nudge = nudge_for(site, value_of(value));
        if (nudge) return std::is_same_v<T, bool> ? T(!int64_t(value)) : T(int64_t(value) + nudge);
    }
    return value;
}
template <typename T, IfClass<T> = 0>
T&& given(Site, T&& value) { return std::forward<T>(value); }

// The right side of an assignment, which may be a struct that other lines filled.
template <typename T, UnlessClass<T> = 0>
T source(T value) { return value; }
template <typename T, IfClass<T> = 0>
T&& source(T&& value) { return copying_from(std::addressof(value)), std::forward<T>(value); }

template <typename T>
const T& stored(Site site, const T& target) {
    wrote(site, (const void*)std::addressof(target), sizeof target);
    return target;
}

struct Bytes {
    Site site;
    void* memset(void* to, int byte, size_t size) { return ::memset(to, byte, size), wrote(site, to, size), to; }
    void* memcpy(void* to, const void* from, size_t size) { return memmove(to, from, size); }
    void* memmove(void* to, const void* from, size_t size) {
        return ::memmove(to, from, size), copying_from(from), wrote(site, to, size), to;
    }
    int memset_s(void* to, size_t room, int byte, size_t size) {
        int error = ::memset_s(to, room, byte, size);
        return wrote(site, to, error ? 0 : size), error;
    }
    int memcpy_s(void* to, size_t room, const void* from, size_t size) {
        int error = ::memcpy_s(to, room, from, size);
        return copying_from(from), wrote(site, to, error ? 0 : size), error;
    }
};

// The argument of TilingData::Append, which is about to be copied to the end of the tiling.
void appending(Site site, const void* address, size_t size);
template <typename T>
const T& appended(Site site, const T& value) { return appending(site, std::addressof(value), sizeof value), value; }

}  // namespace vizkit::probe

inline vizkit::probe::Bytes vizkit_bytes(vizkit::probe::Site site) { return {site}; }
namespace std {
using ::vizkit_bytes;
}
