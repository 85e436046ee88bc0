#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tintype {

// The process's exit statuses, from best to worst.
enum class Status { done = 0, different = 1, bad_input = 2, machine_failed = 3 };

struct FilePosition {
    std::string file{};
    int line = 0;  // From 1; 0 when the message is about the whole file.
    int column = 0;
};

// A serious warning says that the image is probably wrong, so -q does not hide it.
enum class Severity { error, serious_warning, warning };

struct Diagnostic {
    FilePosition where{};
    std::string pointer{};
    std::string message{};
    std::string hint{};
    Severity severity = Severity::error;
    std::string excerpt{};  // The line of source that it is about.

    Diagnostic as(Severity other) const { return {where, pointer, message, hint, other, excerpt}; }
};

inline Diagnostic warning_at(FilePosition where, std::string message, std::string hint = {}) {
    return {std::move(where), {}, std::move(message), std::move(hint), Severity::warning};
}
inline Diagnostic serious_warning_at(FilePosition where, std::string message, std::string hint = {}) {
    return {std::move(where), {}, std::move(message), std::move(hint), Severity::serious_warning};
}

using Diagnostics = std::vector<Diagnostic>;

// "scene.json:14:5: error: /fog/densty: unknown key", and the hint on a line of its own.
std::string to_string(const Diagnostic& diagnostic);

// Escapes control characters, so that a file name cannot inject an output line or a terminal escape sequence.
std::string printable(std::string_view text);

// The exception for all errors. It ends one job, or the whole run when thrown outside a job.
class Failure : public std::exception {
public:
    Failure(Status status, Diagnostics diagnostics);

    const char* what() const noexcept override { return text_.c_str(); }
    Status status() const { return status_; }
    const Diagnostics& diagnostics() const { return diagnostics_; }

private:
    Status status_;
    Diagnostics diagnostics_;
    std::string text_;
};

Failure bad_input(Diagnostic diagnostic);
Failure bad_file(std::string file, std::string message, std::string hint = {});
Failure bad_usage(std::string message, std::string hint = {});
Failure machine_failure(std::string message, std::string hint = {});

// Runs the work, and returns its failure if that is bad input. Any other is thrown on.
std::optional<Failure> bad_input_of(const std::function<void()>& work);

// Converts the exception that is being handled to a Failure. An unexpected one counts as a machine failure.
Failure current_failure();

}  // namespace tintype
