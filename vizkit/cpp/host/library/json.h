// nlohmann::json, as far as TilingParse needs it. An Ascend C operator is given no compile information, so a value is
// the empty object or null. Whatever would make or read another value is refused by name.
#pragma once

#include "refused.h"

namespace nlohmann {

class json {
public:
    enum class value_t {
        null, object, array, string, boolean, number_integer, number_unsigned, number_float, binary, discarded
    };
    struct exception : std::exception {};
    struct parse_error : exception {};
    struct type_error : exception {};
    struct out_of_range : exception {};
    // Every iterator is at the end.
    struct iterator {
        bool operator==(const iterator&) const { return true; }
        bool operator!=(const iterator&) const { return false; }
        iterator& operator++() { return *this; }
        iterator operator++(int) { return *this; }
        json& operator*() const { return value(); }
        json* operator->() const { return &value(); }
        json& value() const { vizkit::host::unmodelled("nlohmann::json::iterator::value"); }
        std::string key() const { vizkit::host::unmodelled("nlohmann::json::iterator::key"); }
    };
    using const_iterator = iterator;

    json() = default;
    json(std::nullptr_t) {}
    template <typename Value>
    json(const Value&) { vizkit::host::unmodelled("a value in nlohmann::json"); }
    json(std::initializer_list<vizkit::host::AnyArgument>) { vizkit::host::unmodelled("a value in nlohmann::json"); }

    static json object() {
        json empty;
        empty.type_ = value_t::object;
        return empty;
    }
    static json parse(const std::string& text, VIZKIT_ANY_4) {
        if (text != "{}") vizkit::host::unmodelled("nlohmann::json::parse");
        return object();
    }
    std::string dump(int = -1) const { return is_null() ? "null" : "{}"; }

    value_t type() const { return type_; }
    bool is_null() const { return type_ == value_t::null; }
    bool is_object() const { return type_ == value_t::object; }
#define VIZKIT_NEVER(name) \
    bool name() const { return false; }
    VIZKIT_NEVER(is_array) VIZKIT_NEVER(is_string) VIZKIT_NEVER(is_boolean) VIZKIT_NEVER(is_discarded)
    VIZKIT_NEVER(is_number) VIZKIT_NEVER(is_number_integer) VIZKIT_NEVER(is_number_unsigned)
    VIZKIT_NEVER(is_number_float)
#undef VIZKIT_NEVER

    bool empty() const { return true; }
    size_t size() const { return 0; }
    size_t count(const std::string&) const { return 0; }
    bool contains(const std::string&) const { return false; }
    iterator begin() const { return {}; }
    iterator end() const { return {}; }
    iterator find(const std::string&) const { return {}; }
    const json& items() const { return *this; }
    template <typename Key>
    json& operator[](const Key&) const {
        static json missing;
        return missing;
    }
    template <typename Value>
    Value value(const std::string&, const Value& fallback) const { return fallback; }
    std::string value(const std::string&, const char* fallback) const { return fallback; }

    template <typename Value>
    Value get() const { vizkit::host::unmodelled("nlohmann::json::get"); }
    template <typename Value, typename = std::enable_if_t<!std::is_pointer_v<Value> && !std::is_same_v<Value, char>>>
    operator Value() const { return get<Value>(); }
    template <typename Value>
    bool operator==(const Value&) const { vizkit::host::unmodelled("a comparison of nlohmann::json"); }
    template <typename Value>
    bool operator!=(const Value& other) const { return !(*this == other); }
    json& value() const { vizkit::host::unmodelled("nlohmann::json::value"); }
    VIZKIT_REFUSED_METHOD(nlohmann::json, json&, at)
    VIZKIT_REFUSED_METHOD(nlohmann::json, std::string, key)
    VIZKIT_REFUSED_METHOD(nlohmann::json, void, get_to)
    VIZKIT_REFUSED_METHOD(nlohmann::json, void, push_back)
    VIZKIT_REFUSED_METHOD(nlohmann::json, void, emplace_back)

private:
    value_t type_ = value_t::null;
};

using ordered_json = json;

}  // namespace nlohmann
