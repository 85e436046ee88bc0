#pragma once

#include "batch/jobs/job.hpp"

#include <map>
#include <set>

namespace tintype {

enum class Verbosity { quiet, normal, verbose };

struct ConsoleOptions {
    Verbosity verbosity = Verbosity::normal;
    bool json = false;
    bool notes_only = false;           // A job's first note stands for its name and verdict, and there is no summary.
    bool images_go_to_stdout = false;  // Then text goes to standard error instead.
};

// Reports a batch's progress and results. Results go to standard output, messages to standard error, and a progress bar
// to standard error if that is a terminal.
class Console {
public:
    Console(ConsoleOptions options, std::size_t total);
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { erase_bar(); }

    // `running` is the sum of the running jobs' progress.
    void update_progress(double running);
    void leave_out(std::size_t jobs) { total_ -= jobs; }
    void job_done(const Job& job, const Outcome& outcome);

    // Prints each distinct diagnostic once, because a scene's variants share its errors.
    void report(const Diagnostic& diagnostic);

    // Prints a line for human readers. --json hides it, and so does -q unless `is_problem` is set.
    void print_line(const std::string& line, bool is_problem = false);

    // "12 jobs in 3.1 s: 11 rendered, 1 error", then the jobs that went wrong.
    void summarize(std::string_view noun);

private:
    void erase_bar();
    double elapsed() const { return seconds_since(started_); }

    ConsoleOptions options_;
    std::size_t total_;
    std::size_t done_ = 0;
    bool has_terminal_;
    bool bar_shown_ = false;
    double bar_drawn_at_ = 0;
    Clock::time_point started_ = Clock::now();
    std::set<std::string> reported_hashes_;
    std::map<Verdict, int> verdicts_;
    std::vector<std::string> failed_jobs_;
};

// "a, b and 3 more".
std::string short_list(const std::vector<std::string>& texts, std::size_t most);

// "1 error, 11 passed".
std::string verdicts_text(const std::map<Verdict, int>& counts);

}  // namespace tintype
