#include "regress/lcov.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

std::ptrdiff_t count_run(const auto& counts) {
    return std::ranges::count_if(counts, [](const auto& entry) { return entry.second > 0; });
}

std::string lines_not_run(const FileCoverage& file) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> ranges;
    for (auto line = file.lines.begin(); line != file.lines.end() && ranges.size() <= most_listed; ++line) {
        if (line->second > 0) continue;
        const int first = line->first;
        while (std::next(line) != file.lines.end() && std::next(line)->second == 0) ++line;
        ranges.push_back(ranges.size() == most_listed ? "and more"
                         : line->first == first       ? std::to_string(first)
                                                      : fmt::format("{}-{}", first, line->first));
    }
    return join(ranges, ", ");
}

}  // namespace

Coverage of_files_only(const Coverage& coverage) {
    Coverage kept;
    for (const auto& [name, file] : coverage) {
        if (!file_exists(name) || file.lines.empty()) continue;
        const Path path = resolved(name), folder = resolved(".");
        // Two names may lead to one file.
        FileCoverage& merged = kept[is_within(path, folder) ? path.lexically_relative(folder) : path];
        for (const auto& [line, count] : file.lines) merged.lines[line] |= count;
        for (const auto& [function, count] : file.functions) merged.functions[function] |= count;
    }
    return kept;
}

Json coverage_to_json(const Coverage& coverage) {
    Json::Object files;
    for (const auto& [name, file] : coverage) {
        Json::Array lines, functions;
        for (const auto& [line, count] : file.lines) lines.emplace_back(Json::Array{line, count});
        for (const auto& [function, count] : file.functions)
            functions.emplace_back(Json::Array{function.first, count, function.second});
        files.push_back({name, Json::Object{{"lines", lines}, {"functions", functions}}});
    }
    return files;
}

void add_coverage(Coverage& total, const JsonView& json) {
    const auto number = [](const JsonView& value) { return int(std::min<std::int64_t>(value.count(), 1 << 24)); };
    for (const std::string& name : json.keys()) {
        FileCoverage& file = total[name];
        for (const JsonView& line : json[name]["lines"].items()) file.lines[number(line[0])] += number(line[1]);
        for (const JsonView& function : json[name]["functions"].items())
            file.functions[{number(function[0]), function[2].string()}] += number(function[1]);
    }
}

// The format is that of geninfo(1), under "TRACEFILE FORMAT".
std::string lcov_text(const Coverage& coverage) {
    std::string text;
    for (const auto& [name, file] : coverage) {
        text += "TN:\nSF:" + printable(name) + '\n';
        std::set<std::string> names;
        std::string counts;
        for (const auto& [function, count] : file.functions) {
            // lcov tells functions by their names, so overloads need names of their own.
            const std::string own = printable(function.second) +
                                    (names.insert(function.second).second ? "" : fmt::format("_{}", function.first));
            // lcov 2 wants a function to start on a line that has a count.
            const auto first_line = file.lines.lower_bound(function.first);
            text += fmt::format("FN:{},{}\n", first_line != file.lines.end() ? first_line->first : function.first, own);
            counts += fmt::format("FNDA:{},{}\n", count, own);
        }
        text += counts + fmt::format("FNF:{}\nFNH:{}\n", file.functions.size(), count_run(file.functions));
        for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), count_run(file.lines));
    }
    return text;
}

std::vector<std::string> coverage_summary(const Coverage& coverage) {
    std::vector<std::string> lines;
    for (const auto& [name, file] : coverage) {
        const std::ptrdiff_t run = count_run(file.lines), all = std::ssize(file.lines);
        lines.push_back(fmt::format("{}: {} of {} ({}%)", name, run, counted(all, "line"),
                                    100 * run / std::max<std::ptrdiff_t>(all, 1)) +
                        (run < all ? "; not run: " + lines_not_run(file) : ""));
    }
    if (lines.empty()) lines.emplace_back("no test runs GLSL from a file of yours");
    return lines;
}

}  // namespace tintype
