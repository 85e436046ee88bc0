#include "batch/run/console.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "batch/workers/signals.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tintype {
namespace {

std::string duration_text(double seconds) {
    const auto whole = std::lround(seconds);
    if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : seconds < 10 ? 1 : 0);
    return seconds < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                          : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

int terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(ConsoleOptions options, std::size_t total)
    : options_(options), total_(total), has_terminal_(isatty(STDERR_FILENO) == 1) {}

void Console::erase_bar() {
    if (std::exchange(bar_shown_, false)) write_all(STDERR_FILENO, "\r\033[K");
    set_progress_bar_shown(false);
}

void Console::update_progress(double running) {
    constexpr double seconds_between_drawings = 0.2;
    if (!has_terminal_ || options_.verbosity == Verbosity::quiet ||
        elapsed() - bar_drawn_at_ < seconds_between_drawings)
        return;
    bar_drawn_at_ = elapsed();
    const double fraction = std::min((double(done_) + running) / double(std::max<std::size_t>(total_, 1)), 1.0);
    std::string text = fmt::format(" {:3.0f}%", 100 * fraction);
    if (total_ > 1) text += fmt::format("  {}/{}", done_, total_);
    if (fraction > 0) text += ", about " + duration_text(elapsed() * (1 - fraction) / fraction) + " left";
    const int width = std::clamp(terminal_columns() - 48, 5, 40);
    const auto filled = std::size_t(fraction * width);
    text = '[' + std::string(filled, '#') + std::string(width - filled, '-') + ']' + text;
    write_all(STDERR_FILENO, '\r' + text.substr(0, terminal_columns() - 1) + "\033[K");
    set_progress_bar_shown(bar_shown_ = true);
}

void Console::report(const Diagnostic& diagnostic) {
    if (diagnostic.severity == Severity::warning && options_.verbosity == Verbosity::quiet) return;
    const std::string text = to_string(diagnostic);
    if (!reported_hashes_.insert(content_hash(text)).second) return;
    erase_bar();
    write_all(STDERR_FILENO, text + '\n');
}

void Console::print_line(const std::string& line, bool is_problem) {
    if (options_.json || (options_.verbosity == Verbosity::quiet && !is_problem)) return;
    if (options_.images_go_to_stdout && !is_problem && options_.verbosity != Verbosity::verbose) return;
    erase_bar();
    write_all(options_.images_go_to_stdout ? STDERR_FILENO : STDOUT_FILENO, printable(line) + '\n');
}

void Console::job_done(const Job& job, const Outcome& outcome) {
    ++done_;
    ++verdicts_[outcome.verdict];
    const bool has_failed = outcome.status != Status::done;
    if (has_failed) failed_jobs_.push_back(job.full_name());
    for (const Diagnostic& diagnostic : outcome.diagnostics) report(diagnostic);
    if (options_.json) {
        erase_bar();
        write_standard_output(to_compact_json(job_record(job, outcome)) + '\n');
    }

    if (options_.notes_only) {
        for (const std::string& note : outcome.notes)
            print_line((&note == outcome.notes.data() ? "" : "  ") + note, has_failed);
        return;
    }
    // On a terminal, the progress bar replaces the lines for successful jobs. A single job's error is already printed.
    const bool verbose = options_.verbosity == Verbosity::verbose;
    if (total_ == 1 ? outcome.status > Status::different || outcome.verdict == Verdict::none
                    : has_terminal_ && !has_failed && !verbose && outcome.notes.empty())
        return;
    std::string line = total_ > 1 ? fmt::format("[{:{}}/{}] ", done_, std::to_string(total_).size(), total_) : "";
    line += fmt::format("{} {}", has_failed ? uppercase(name_of(outcome.verdict)) : name_of(outcome.verdict),
                        job.full_name());
    if (const Json* outputs = outcome.details.find("outputs"); outputs != nullptr && !has_failed)
        line += " -> " + *outputs->array()->front().string();
    print_line(verbose ? line + fmt::format(" ({})", duration_text(outcome.seconds)) : line, has_failed);
    for (const std::string& note : outcome.notes) print_line("    " + note, has_failed);
    if (verbose)
        for (const auto& [path, hash] : outcome.inputs) print_line("    read " + path.string());
}

void Console::summarize(std::string_view noun) {
    if (options_.notes_only) return;
    print_line(fmt::format("{} in {}{}{}", counted(std::int64_t(done_), noun), duration_text(elapsed()),
                           done_ == 0 ? "" : ": ", verdicts_text(verdicts_)),
               !failed_jobs_.empty());
    if (failed_jobs_.empty() || total_ == 1) return;
    constexpr std::size_t max_listed = 20;
    std::ranges::sort(failed_jobs_);
    print_line("went wrong: " + short_list(failed_jobs_, max_listed), true);
}

std::string short_list(const std::vector<std::string>& texts, std::size_t most) {
    if (texts.size() <= most) return join(texts, ", ");
    return join({texts.begin(), texts.begin() + std::ptrdiff_t(most)}, ", ") +
           fmt::format(" and {} more", texts.size() - most);
}

std::string verdicts_text(const std::map<Verdict, int>& counts) {
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [verdict, count] : counts)
        parts.push_back(verdict == Verdict::error           ? counted(count, "error")
                        : verdict == Verdict::known_failure ? counted(count, "known failure")
                                                            : fmt::format("{} {}", count, name_of(verdict)));
    return join(parts, ", ");
}

}  // namespace tintype
