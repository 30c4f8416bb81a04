// The macros that say which argument is wrong and why. Their first argument, the operator's name, is not shown.
#pragma once

namespace vizkit::host {

struct LogWord {
    std::string text;
    LogWord(const char* word) : text(word) {}
    LogWord(const std::string& word) : text(word) {}
    LogWord(std::string_view word) : text(word) {}
    template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number> || std::is_enum_v<Number>>>
    LogWord(Number number) : text(std::to_string(static_cast<int64_t>(number))) {}
};

// Logs the sentence as an error, with a word in place of each %.
void log_invalid(Place at, const char* sentence, std::initializer_list<LogWord> words);

}  // namespace vizkit::host

#define VIZKIT_INVALID(sentence, ...) ::vizkit::host::log_invalid(VIZKIT_LOG_PLACE, sentence, {__VA_ARGS__})
// Each of these takes a name, the wrong value, and then the right value or a reason.
#define VIZKIT_SHOULD_HAVE(what, ...) VIZKIT_INVALID("% has " what " %, but should have %", __VA_ARGS__)
#define VIZKIT_HAS_WRONG(what, ...) VIZKIT_INVALID("% has the wrong " what ", %: %", __VA_ARGS__)
#define VIZKIT_HAVE_WRONG(what, ...) VIZKIT_INVALID("% have the wrong " what ", %: %", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPE(op, ...) VIZKIT_SHOULD_HAVE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(op, ...) VIZKIT_SHOULD_HAVE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(op, ...) VIZKIT_SHOULD_HAVE("shape size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(op, ...) VIZKIT_SHOULD_HAVE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(op, ...) VIZKIT_SHOULD_HAVE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(op, ...) VIZKIT_SHOULD_HAVE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(op, ...) VIZKIT_SHOULD_HAVE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, ...) VIZKIT_SHOULD_HAVE("a tensor count of", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(op, ...) VIZKIT_SHOULD_HAVE("stride", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(op, ...) VIZKIT_SHOULD_HAVE("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(op, ...) VIZKIT_SHOULD_HAVE("dtype", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("shape size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(op, ...) VIZKIT_HAS_WRONG("length", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("shape sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(op, ...) VIZKIT_HAVE_WRONG("tensor counts", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT(op, ...) VIZKIT_INVALID("% is required, but is empty", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, ...) \
    VIZKIT_INVALID("input % has shape [%], but should have [%]", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, ...) \
    VIZKIT_INVALID("input % has shape size %, but should have %", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(op, ...) VIZKIT_INVALID("attribute % is %, but should be %", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(op, ...) VIZKIT_INVALID("attribute % has size %, but should have %", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, ...) VIZKIT_INVALID("% is not valid: %", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PATH(op, ...) VIZKIT_INVALID("the path % is not valid: %", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_OPEN(op, ...) VIZKIT_INVALID("cannot open %: %", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PARSE(op, ...) VIZKIT_INVALID("cannot parse %: %", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(op, ...) VIZKIT_INVALID("in %, % is %, but should be %", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, ...) VIZKIT_INVALID("in %, % cannot be %: %", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(op, ...) VIZKIT_INVALID("in %, % cannot be %: %", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(...) VIZKIT_INVALID("the graph's node % is not valid: %", __VA_ARGS__)
