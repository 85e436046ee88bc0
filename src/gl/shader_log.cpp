#include "base/text.hpp"
#include "gl/program.hpp"

#include <cstdio>

namespace tintype::gl {
namespace {

struct LogLine {
    int line = 0;
    int column = 0;
    std::string message{};
};

// Mesa writes "0:12(5): error: ...", NVIDIA "0(12) : error C0000: ...", and others "ERROR: 0:12: ...".
std::optional<LogLine> parse_log_line(const std::string& text) {
    LogLine result;
    int end = 0;
    std::sscanf(text.c_str(), "%*d:%d(%d): %n", &result.line, &result.column, &end);
    if (end == 0) std::sscanf(text.c_str(), "%*d(%d) : %n", &result.line, &end);
    if (end == 0) std::sscanf(text.c_str(), "%*[A-Z]: %*d:%d: %n", &result.line, &end);
    if (end == 0) return std::nullopt;
    result.message = (text.starts_with("WARNING") ? "warning: " : "") + text.substr(end);
    return result;
}

}  // namespace

Diagnostics read_shader_log(const std::string& log, const GlslText& text) {
    constexpr std::size_t max_messages = 20;
    Diagnostics diagnostics;
    int last_error_line = -1;
    for (const std::string& entry : split(log, '\n')) {
        std::optional<LogLine> parsed = parse_log_line(entry);
        if (!parsed || diagnostics.size() == max_messages) continue;
        Diagnostic diagnostic{.message = std::move(parsed->message)};
        for (const std::string_view prefix :
             {"preprocessor ", "warning: ", "warning ", "error: ", "error ", "#error "}) {
            if (!diagnostic.message.starts_with(prefix)) continue;
            if (prefix.starts_with("warning")) diagnostic.severity = Severity::warning;
            diagnostic.message.erase(0, prefix.size());
        }
        if (const std::optional<GlslText::Line> origin = text.origin_of(parsed->line)) {
            diagnostic.where = origin->where;
            diagnostic.where.column = std::min(parsed->column, int(origin->text.size()));
            diagnostic.excerpt = origin->text;
        }
        // Further messages for the same line are consequences of its first error.
        const bool is_follow_on = parsed->line == last_error_line;
        if (diagnostic.severity == Severity::error) last_error_line = parsed->line;
        if (!is_follow_on) diagnostics.push_back(std::move(diagnostic));
    }
    return diagnostics;
}

}  // namespace tintype::gl
