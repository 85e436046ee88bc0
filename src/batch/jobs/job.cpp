#include "batch/jobs/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/vectors.hpp"

namespace tintype {

std::string Job::frame_text() const {
    return fmt::format("{:04}", frame.value_or(0));
}

std::string Job::full_name() const {
    return frame ? name + '.' + frame_text() : name;
}

Json Job::test_block() const {
    return options->project->test_block({name, full_name()}, own_test_block.get());
}

std::string name_of(Verdict verdict) {
    return verdict_names.at(std::size_t(verdict));
}

Outcome& Outcome::fail(const Failure& failure) {
    status = std::max(status, failure.status());
    verdict = Verdict::error;
    diagnostics.insert(diagnostics.end(), failure.diagnostics().begin(), failure.diagnostics().end());
    return *this;
}

std::vector<std::string> JobResult::lines() const {
    std::vector<std::string> all = messages;
    all.insert(all.end(), notes.begin(), notes.end());
    return all;
}

Json JobResult::to_json(const Json& details) const {
    Json record = Json::Object{{"name", name},
                               {"input", input},
                               {"status", name_of(verdict)},
                               {"exit_status", int(status)},
                               {"seconds", seconds},
                               {"notes", json_array(notes)},
                               {"messages", json_array(messages)}};
    for (const auto& [key, value] : *details.object()) record.set(key, value);
    return record;
}

JobResult JobResult::from_json(const JsonView& json) {
    const auto* verdict = std::ranges::find(verdict_names, json["status"].string());
    if (verdict == verdict_names.end()) json["status"].fail("there is no such verdict", "upgrade tintype");
    return {.name = json["name"].string(),
            .input = json["input"].string(""),
            .verdict = Verdict(verdict - verdict_names.begin()),
            .status = Status(std::min<std::int64_t>(json["exit_status"].count(), int(Status::machine_failed))),
            .seconds = json["seconds"].number(0),
            .notes = strings_of(json["notes"]),
            .messages = strings_of(json["messages"])};
}

std::vector<std::string> strings_of(const JsonView& list) {
    return vector_of(list.items(), [](const JsonView& item) { return item.string(); });
}

Json job_record(const Job& job, const Outcome& outcome) {
    JobResult result{
        job.full_name(), job.input, outcome.verdict, outcome.status, std::round(outcome.seconds * 1000) / 1000,
        outcome.notes};
    for (const Diagnostic& diagnostic : outcome.diagnostics) result.messages.push_back(to_string(diagnostic));
    return result.to_json(outcome.details);
}

}  // namespace tintype
