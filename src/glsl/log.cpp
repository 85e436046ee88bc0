#include "glsl/log.hpp"

#include "base/text.hpp"

#include <cstdio>

namespace tintype::glsl {
namespace {

struct LogLine {
    int line = 0;
    int column = 0;
    std::string message{};
};

// Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C0000: ...", and glslang and others "ERROR: 0:12: ...".
std::optional<LogLine> parse_error_line(const std::string& text) {
    LogLine result;
    int end = 0;
    std::sscanf(text.c_str(), "%*d:%d(%d): %n", &result.line, &result.column, &end);
    if (end == 0) std::sscanf(text.c_str(), "%*d(%d) : %n", &result.line, &end);
    if (end == 0) std::sscanf(text.c_str(), "ERROR: %*d:%d: %n", &result.line, &end);
    if (end == 0) return std::nullopt;
    result.message = text.substr(end);
    for (const std::string_view prefix : {"preprocessor ", "error: ", "error ", "'' : ", " "})
        if (result.message.starts_with(prefix)) result.message.erase(0, prefix.size());
    result.message.erase(result.message.find_last_not_of(' ') + 1);
    if (result.message.starts_with("warning") || result.message == "compilation terminated") return std::nullopt;
    return result;
}

}  // namespace

Diagnostics errors_in_log(const std::string& log, const Text& text, const std::string& what) {
    constexpr std::size_t max_messages = 20;
    Diagnostics errors;
    int last_line = -1;
    for (const std::string& entry : split(log, '\n')) {
        std::optional<LogLine> parsed = parse_error_line(entry);
        // Further messages for the same line are consequences of its first error.
        if (!parsed || parsed->line == last_line || errors.size() == max_messages) continue;
        last_line = parsed->line;
        Diagnostic& error = errors.emplace_back(text.error_at(parsed->line, std::move(parsed->message)));
        error.where.column = std::min(parsed->column, int(error.excerpt.size()));
    }
    if (!errors.empty()) return errors;
    std::vector<std::string> lines = split(replace_all(replace_all(log, "error: ", ""), "ERROR: ", ""), '\n');
    std::erase(lines, "");
    return {{.message = what + ": " + join(lines, "; ")}};
}

}  // namespace tintype::glsl
