// The bodies of library/logging.h, log_invalid.h and secure_c.h. A project may bring its own slog or securec, so
// those names are weak.

#define VIZKIT_WEAK extern "C" __attribute__((weak))

namespace vizkit::host {
namespace {

std::string formatted(const char* format, va_list values) {
    char* text = nullptr;
    if (vasprintf(&text, format, values) < 0) return format;
    const std::unique_ptr<char, decltype(&std::free)> owner(text, std::free);
    return text;
}

std::string last_error_place;

std::string place_text(Place at) { return std::string(at.file ? at.file : "") + ":" + std::to_string(at.line); }

void log_at_level(int level, Place at, const std::string& text) {
    static constexpr Level levels[] = {Level::Debug, Level::Info, Level::Warning, Level::Error};
    if (level == DLOG_ERROR) last_error_place = place_text(at);
    log(level >= DLOG_DEBUG && level <= DLOG_ERROR ? levels[level] : Level::Info, at, text);
}

void report_once(Place at, const std::string& text) {
    if (last_error_place != place_text(at)) log(Level::Error, at, text);
    last_error_place.clear();
}

// Projects' own macros write `[file:line][module][function][thread] OpName:[name] text`, and some quote the text.
void log_record(int level, std::string text) {
    std::string file;
    int line = 0;
    const size_t close = text.find(']'), colon = text.rfind(':', close);
    if (text[0] == '[' && close != text.npos && colon != text.npos && (line = std::atoi(&text[colon + 1]))) {
        file = text.substr(1, colon - 1);
        const size_t name = text.find("OpName:["), end = text.find("] ", name == text.npos ? close : name);
        text.erase(0, end == text.npos ? close + 1 : end + 2);
    }
    if (text.size() > 1 && text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
    log_at_level(level, line ? Place{file.c_str(), line} : Place{}, text);
}

bool is_valid_room(size_t room) { return room != 0 && room <= SECUREC_MEM_MAX_LEN; }

bool overlap(const void* first, size_t first_bytes, const void* second, size_t second_bytes) {
    const auto left = uintptr_t(first), right = uintptr_t(second);
    return (left < right && right < left + first_bytes) || (right < left && left < right + second_bytes);
}

errno_t wiped(void* to, size_t bytes, errno_t code) {
    std::memset(to, 0, bytes);
    return code;
}

// Writes up to `count` characters of `from` and a terminator at `to + start`.
errno_t put_text(char* to, size_t room, size_t start, const char* from, size_t count) {
    if (from == nullptr || start == room) return wiped(to, 1, EINVAL_AND_RESET);
    const size_t length = strnlen(from, count);
    if (start + length >= room) return wiped(to, 1, ERANGE_AND_RESET);
    if (overlap(to, start + length + 1, from, length + 1)) return wiped(to, 1, EOVERLAP_AND_RESET);
    std::memmove(to + start, from, length);
    to[start + length] = '\0';
    return EOK;
}

}  // namespace

bool is_logged(int level) {
    static const char* asked = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return level >= DLOG_WARN || (asked && *asked && level >= std::atoi(asked));
}

#define VIZKIT_WITH_VALUES(statement) \
    va_list values;                   \
    va_start(values, format);         \
    statement;                        \
    va_end(values)

void log_about(int level, Place at, LogSubject subject, const char* format, ...) {
    VIZKIT_WITH_VALUES(log_at_level(level, at, *format || !subject.text ? formatted(format, values) : subject.text));
}

void report_error(Place at, const char* format, ...) { VIZKIT_WITH_VALUES(report_once(at, formatted(format, values))); }

void report_error(Place at, const char* code, const std::vector<const char*>& keys,
                  const std::vector<const char*>& values) {
    std::string text = code;
    for (size_t index = 0; index < std::min(keys.size(), values.size()); ++index) {
        text += std::string(index ? ", " : ": ") + keys[index] + " " + values[index];
    }
    report_once(at, text);
}

void library_error(const char* format, ...) {
    VIZKIT_WITH_VALUES(log(Level::Error, Place{}, formatted(format, values)));
}

void log_invalid(Place at, const char* sentence, std::initializer_list<LogWord> words) {
    std::string text;
    const LogWord* word = words.begin();
    for (const char* letter = sentence; *letter; ++letter) {
        text += *letter == '%' && word != words.end() ? word++->text : std::string(1, *letter);
    }
    log_at_level(DLOG_ERROR, at, text);
}

std::string shape_text(const gert::Shape& shape) {
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis ? ", " : "") + std::to_string(shape.GetDim(axis));
    }
    return "[" + text + "]";
}

std::string shapes_text(const std::vector<const gert::Shape*>& shapes) {
    std::string text;
    for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + shape_text(*shape);
    return "[" + text + "]";
}

}  // namespace vizkit::host

using namespace vizkit::host;

VIZKIT_WEAK int32_t CheckLogLevel(int32_t, int32_t level) { return is_logged(level); }

VIZKIT_WEAK void DlogRecord(int32_t, int32_t level, const char* format, ...) {
    VIZKIT_WITH_VALUES(log_record(level, formatted(format, values)));
}

VIZKIT_WEAK errno_t memset_s(void* to, size_t room, int byte, size_t count) {
    if (!is_valid_room(room)) return to && room == 0 && count == 0 ? EOK : ERANGE;
    if (to == nullptr) return EINVAL;
    std::memset(to, byte, std::min(room, count));
    return count > room ? ERANGE_AND_RESET : EOK;
}

VIZKIT_WEAK errno_t memmove_s(void* to, size_t room, const void* from, size_t count) {
    if (!is_valid_room(room)) return ERANGE;
    if (to == nullptr) return EINVAL;
    if (from == nullptr) return wiped(to, room, EINVAL_AND_RESET);
    if (count > room) return wiped(to, room, ERANGE_AND_RESET);
    std::memmove(to, from, count);
    return EOK;
}

VIZKIT_WEAK errno_t memcpy_s(void* to, size_t room, const void* from, size_t count) {
    const bool fits = is_valid_room(room) && to && from && count <= room;
    if (fits && overlap(to, count, from, count)) return wiped(to, room, EOVERLAP_AND_RESET);
    return memmove_s(to, room, from, count);
}

VIZKIT_WEAK errno_t strncpy_s(char* to, size_t room, const char* from, size_t count) {
    if (!is_valid_room(room)) return ERANGE;
    return to ? put_text(to, room, 0, from, count) : EINVAL;
}

VIZKIT_WEAK errno_t strncat_s(char* to, size_t room, const char* from, size_t count) {
    if (!is_valid_room(room)) return ERANGE;
    return to ? put_text(to, room, strnlen(to, room), from, count) : EINVAL;
}

VIZKIT_WEAK errno_t strcpy_s(char* to, size_t room, const char* from) { return strncpy_s(to, room, from, room); }
VIZKIT_WEAK errno_t strcat_s(char* to, size_t room, const char* from) { return strncat_s(to, room, from, room); }
VIZKIT_WEAK char* strtok_s(char* text, const char* separators, char** rest) { return strtok_r(text, separators, rest); }

VIZKIT_WEAK int vsprintf_s(char* to, size_t room, const char* format, va_list values) {
    if (to == nullptr || !is_valid_room(room)) return -1;
    const int length = std::vsnprintf(to, room, format, values);
    return size_t(length) < room ? length : wiped(to, 1, -1);
}

// Text that is cut at `count` stays. Text that would pass `room` is wiped.
VIZKIT_WEAK int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list values) {
    if (to == nullptr || count >= room) return vsprintf_s(to, room, format, values);
    const int length = std::vsnprintf(to, count + 1, format, values);
    return size_t(length) <= count ? length : -1;
}

VIZKIT_WEAK int vsnprintf_truncated_s(char* to, size_t room, const char* format, va_list values) {
    if (to == nullptr || !is_valid_room(room)) return -1;
    return std::min<int>(std::vsnprintf(to, room, format, values), room - 1);
}

VIZKIT_WEAK int sprintf_s(char* to, size_t room, const char* format, ...) {
    VIZKIT_WITH_VALUES(const int length = vsprintf_s(to, room, format, values));
    return length;
}

VIZKIT_WEAK int snprintf_s(char* to, size_t room, size_t count, const char* format, ...) {
    VIZKIT_WITH_VALUES(const int length = vsnprintf_s(to, room, count, format, values));
    return length;
}

VIZKIT_WEAK int snprintf_truncated_s(char* to, size_t room, const char* format, ...) {
    VIZKIT_WITH_VALUES(const int length = vsnprintf_truncated_s(to, room, format, values));
    return length;
}
