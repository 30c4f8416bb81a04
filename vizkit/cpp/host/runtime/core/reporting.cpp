// Records and log lines, written as they happen so that a crash loses none.
#include "state.h"

namespace vizkit::host {
namespace {

constexpr int MOST_LINES_OF_A_LEVEL = 1000;
constexpr size_t LONGEST_LOG_LINE = 2048;
int lines_logged[4];  // by level

// Each byte past ASCII is escaped alone, and the reader decodes the whole.
std::string json_string(const std::string& text) {
    std::string json = "\"";
    for (unsigned char byte : text) {
        char escaped[8] = {char(byte)};
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') snprintf(escaped, sizeof escaped, "\\u%04x", byte);
        json += escaped;
    }
    return json + '"';
}

}  // namespace

std::string json_of(double value) {
    if (std::isnan(value)) return "NaN";
    if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
    char digits[32];
    snprintf(digits, sizeof digits, "%.17e", value);
    return digits;
}

Record::Record(const char* kind) : text_("{\"kind\":" + json_string(kind)) {}
Record::~Record() = default;

Record& Record::put_json(const char* name, const std::string& json) {
    text_ += "," + json_string(name) + ":" + json;
    return *this;
}

Record& Record::put(const char* name, bool value) { return put_json(name, value ? "true" : "false"); }
Record& Record::put(const char* name, double value) { return put_json(name, json_of(value)); }
Record& Record::put(const char* name, const char* text) { return put_json(name, text ? json_string(text) : "null"); }
Record& Record::put(const char* name, const std::string& text) { return put_json(name, json_string(text)); }

Record& Record::put(const char* name, Place place) {
    if (!place.file) return put_json(name, "null");
    return put_json(name, "[" + json_string(place.file) + "," + std::to_string(place.line) + "]");
}

Record& Record::put(const char* name, const std::vector<int64_t>& numbers) {
    std::string items;
    for (int64_t number : numbers) items += (items.empty() ? "" : ",") + std::to_string(number);
    return put_json(name, "[" + items + "]");
}

Record& Record::put(const char* name, const std::vector<Record>& records) {
    std::string items;
    for (const Record& record : records) items += (items.empty() ? "" : ",") + record.text_ + "}";
    return put_json(name, "[" + items + "]");
}

void Record::send() const {
    std::string line = text_ + "}\n";
    send_line(line.data(), line.size());
}

int errors_logged() { return lines_logged[int(Level::Error)]; }

void log(Level level, Place at, const std::string& text) {
    static const char* const names[] = {"debug", "info", "warning", "error"};
    if (lines_logged[int(level)] == MOST_LINES_OF_A_LEVEL) return;
    ++lines_logged[int(level)];
    Record("log").put("level", names[int(level)]).put("place", at).put("text", text.substr(0, LONGEST_LOG_LINE)).send();
}

void log(Level level, Place at, const char* format, ...) {
    char text[LONGEST_LOG_LINE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log(level, at, std::string(text));
}

}  // namespace vizkit::host
