#include "batch/debug/trace_text.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// Which of the fragments that cover one pixel of one pass a trace is, from 1, and how many they are.
std::vector<std::pair<int, int>> fragment_numbers(const std::vector<Trace>& traces) {
    const auto key = [](const Trace& trace) {
        return trace.place.substr(0, trace.place.rfind("object \"")) + trace.invocation_text();
    };
    std::map<std::string, int> counts;
    std::vector<std::pair<int, int>> numbers;
    numbers.reserve(traces.size());
    for (const Trace& trace : traces) numbers.emplace_back(++counts[key(trace)], 0);
    for (std::size_t i = 0; i < traces.size(); ++i) numbers[i].second = counts[key(traces[i])];
    return numbers;
}

const char* fate_of(const Trace& fragment) {
    return fragment.is_discarded ? "discarded" : fragment.is_hidden ? "hidden" : "visible";
}

std::string heading(const Trace& trace, std::pair<int, int> number) {
    std::string text = trace.invocation_text() + (trace.place.empty() ? "" : ", " + trace.place);
    if (trace.stage != glsl::Stage::fragment) return text;
    if (number.second > 1) text += fmt::format(", fragment {} of {}", number.first, number.second);
    if (trace.is_back_face) text += ", back face";
    return text +
           (number.second > 1 || trace.is_discarded || trace.is_hidden ? std::string(", ") + fate_of(trace) : "");
}

}  // namespace

// A watch's file is named as the user typed it.
std::string TraceWriter::file_name(const std::string& file) const {
    for (const glsl::Watch& watch : inspector_.plan.watches)
        if (watch.files.size() == 1 && watch.files.contains(file)) return watch.file;
    return file;
}

std::string TraceWriter::source_at(const FilePosition& where) {
    const auto [known, is_new] = lines_.try_emplace(where.file);
    if (is_new) known->second = split(glsl::without_comments(inspector_.files.at(where.file).bytes), '\n');
    const std::string line = replace_all(known->second.at(where.line - 1), "\t", " ");
    const std::size_t first = std::min(line.find_first_not_of(' '), line.size());
    constexpr std::size_t longest = 100;
    const std::string code = line.substr(first, line.find_last_not_of(' ') + 1 - first);
    return code.size() > longest ? code.substr(0, longest - 3) + "..." : code;
}

std::vector<const Trace::Entry*> TraceWriter::written_entries(const Trace& trace) const {
    std::map<int, int> runs;
    std::vector<const Trace::Entry*> written;
    for (const Trace::Entry& entry : trace.entries)
        if (++runs[entry.site] <= most_runs_) written.push_back(&entry);
    return written;
}

std::string TraceWriter::omissions(const std::vector<Trace>& traces) const {
    std::size_t count = 0;
    for (const Trace& trace : traces) count += trace.entries.size() - written_entries(trace).size();
    const bool is_cut_short = std::ranges::any_of(traces, &Trace::is_cut_short);
    if (count == 0 && !is_cut_short) return {};
    return fmt::format(
        "{}{} more values are left out, because each statement has a limit of {} runs{}", is_cut_short ? "over " : "",
        count, most_runs_,
        is_cut_short ? fmt::format(", and the trace ends at the limit of about {} values", glsl::probe_log::vectors)
                     : "");
}

std::string TraceWriter::text(const std::vector<Trace>& traces) {
    constexpr std::size_t widest_column = 60;
    const auto numbers = fragment_numbers(traces);
    std::string result;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const std::vector<const Trace::Entry*> entries = written_entries(traces[i]);
        const auto position = [&](const Trace::Entry* entry) {
            return fmt::format("{}:{}", file_name(entry->where.file), entry->where.line);
        };
        std::size_t position_width = 0, source_width = 0;
        for (const Trace::Entry* entry : entries) {
            position_width = std::max(position_width, position(entry).size());
            source_width = std::max(source_width, std::min(source_at(entry->where).size(), widest_column));
        }
        result +=
            printable(heading(traces[i], numbers[i]) + (entries.empty() ? ": the line does not run" : ":")) + '\n';
        for (const Trace::Entry* entry : entries)
            result += printable(fmt::format("  {:{}}  {:{}}  {} = {}", position(entry), position_width,
                                            source_at(entry->where), std::max<std::size_t>(source_width, 1),
                                            entry->expression, entry->value.text())) +
                      '\n';
    }
    return result;
}

std::string TraceWriter::json_lines(const std::vector<Trace>& traces) {
    const auto numbers = fragment_numbers(traces);
    std::string result;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const Trace& trace = traces[i];
        for (const Trace::Entry* entry : written_entries(trace)) {
            Json line = Json::Object{{"file", file_name(entry->where.file)},
                                     {"line", entry->where.line},
                                     {"expression", entry->expression},
                                     {"value", entry->value.json()},
                                     {"pass", trace.pass},
                                     {"invocation", trace.invocation_text()}};
            for (const auto& [name, index] : trace.part) line.set(name, index);
            if (!trace.object.empty()) line.set("object", trace.object);
            if (trace.stage == glsl::Stage::fragment) {
                line.set("fragment", numbers[i].first);
                line.set("visible", !trace.is_discarded && !trace.is_hidden);
            }
            result += to_compact_json(line) + '\n';
        }
    }
    return result;
}

}  // namespace tintype
