#include "batch/jobs/job.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tintype {

std::string Job::frame_text() const {
    return fmt::format("{:04}", frame.value_or(0));
}

std::string Job::full_name() const {
    return frame ? name + '.' + frame_text() : name;
}

void Outcome::fail(const Failure& failure) {
    status = std::max(status, failure.status());
    verdict = "error";
    diagnostics.insert(diagnostics.end(), failure.diagnostics().begin(), failure.diagnostics().end());
}

Json job_record(const Job& job, const Outcome& outcome) {
    Json::Array messages;
    for (const Diagnostic& diagnostic : outcome.diagnostics) messages.emplace_back(to_string(diagnostic));
    Json record = Json::Object{{"name", job.full_name()},
                               {"input", job.input.string()},
                               {"status", outcome.verdict},
                               {"exit_status", int(outcome.status)},
                               {"seconds", std::round(outcome.seconds * 1000) / 1000},
                               {"notes", json_array(outcome.notes)},
                               {"messages", std::move(messages)}};
    for (const auto& [key, value] : *outcome.details.object()) record.set(key, value);
    return record;
}

}  // namespace tintype
