// What host code tells vizkit: log lines, records, and the calls that vizkit cannot answer.
#pragma once

#define VIZKIT_JOIN_EXPANDED(a, b) a##b
#define VIZKIT_JOIN(a, b) VIZKIT_JOIN_EXPANDED(a, b)
#define VIZKIT_UNIQUE(prefix) VIZKIT_JOIN(prefix, __COUNTER__)

namespace vizkit::host {

struct Place {
    const char* file = nullptr;
    int line = 0;
    // As a default argument, this is the place of the call.
    static Place here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) { return {file, line}; }
};

enum class Level { Debug, Info, Warning, Error };

void log(Level level, Place at, const char* format, ...);
void log(Level level, Place at, const std::string& text);

// Ends the request, and names what was reached.
[[noreturn]] void unmodelled(const char* name);

// One line of JSON for vizkit/cpp/folders/host.py, or an object inside one.
class Record {
public:
    explicit Record(const char* kind);
    ~Record();
    template <typename T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
    Record& put(const char* name, T value) {
        if constexpr (std::is_unsigned_v<T>) return put_json(name, std::to_string(uint64_t(value)));
        else return put_json(name, std::to_string(int64_t(value)));
    }
    Record& put(const char* name, bool value);
    Record& put(const char* name, double value);
    Record& put(const char* name, const char* text);
    Record& put(const char* name, const std::string& text);
    Record& put(const char* name, Place place);
    Record& put(const char* name, const std::vector<int64_t>& numbers);
    Record& put(const char* name, const std::vector<Record>& records);
    Record& put_json(const char* name, const std::string& json);
    void send() const;

private:
    std::string text_;
};

// Called before and after the tiler, if they are defined.
__attribute__((weak)) void begin_watching();
__attribute__((weak)) void end_watching(bool succeeded);

}  // namespace vizkit::host

// A function that no host file defines is bound to a call of this.
extern "C" [[noreturn]] void vizkit_missing_symbol(const char* mangled);
