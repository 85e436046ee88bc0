#include "base/diagnostics.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <new>

namespace tintype {

std::string printable(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7f)
            result += fmt::format("\\x{:02x}", code);
        else
            result += letter;
    }
    return result;
}

std::string to_string(const Diagnostic& diagnostic) {
    const FilePosition& where = diagnostic.where;
    std::string line = where.file.empty() ? "tintype" : where.file;
    if (where.line > 0) line += fmt::format(":{}", where.line);
    if (where.column > 0) line += fmt::format(":{}", where.column);
    line += diagnostic.severity == Severity::error ? ": error: " : ": warning: ";
    if (!diagnostic.pointer.empty()) line += diagnostic.pointer + ": ";
    line = printable(line + diagnostic.message);
    constexpr std::size_t longest_excerpt = 200;
    if (!diagnostic.excerpt.empty())
        line += fmt::format("\n{:5} | {}", where.line,
                            printable(replace_all(diagnostic.excerpt.substr(0, longest_excerpt), "\t", "    ")));
    return diagnostic.hint.empty() ? line : line + "\n  hint: " + printable(diagnostic.hint);
}

Failure::Failure(Status status, Diagnostics diagnostics) : status_(status), diagnostics_(std::move(diagnostics)) {
    for (const Diagnostic& diagnostic : diagnostics_) text_ += (text_.empty() ? "" : "\n") + to_string(diagnostic);
}

Failure bad_input(Diagnostic diagnostic) {
    return {Status::bad_input, {std::move(diagnostic)}};
}

Failure bad_file(std::string file, std::string message, std::string hint) {
    return bad_input({.where = {std::move(file)}, .message = std::move(message), .hint = std::move(hint)});
}

Failure bad_usage(std::string message, std::string hint) {
    return bad_file({}, std::move(message), std::move(hint));
}

Failure machine_failure(std::string message, std::string hint) {
    return {Status::machine_failed, {{.message = std::move(message), .hint = std::move(hint)}}};
}

std::optional<Failure> bad_input_of(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Failure& failure) {
        if (failure.status() != Status::bad_input) throw;
        return failure;
    }
}

Failure current_failure() {
    try {
        throw;
    } catch (const Failure& failure) {
        return failure;
    } catch (const std::bad_alloc&) {
        return machine_failure("out of memory", "run fewer jobs at once with -j, or allow the process more memory");
    } catch (const std::exception& error) {
        return machine_failure(error.what());
    }
}

}  // namespace tintype
