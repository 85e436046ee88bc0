#include "regress/coverage/lcov.hpp"

#include "base/text.hpp"
#include "image/mark.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

std::ptrdiff_t count_run(const auto& counts) {
    return std::ranges::count_if(counts, [](const auto& entry) { return entry.second > 0; });
}

std::string lines_without_count(const std::map<int, int>& lines) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::string> ranges;
    for (auto line = lines.begin(); line != lines.end() && ranges.size() <= most_listed; ++line) {
        if (line->second > 0) continue;
        const int first = line->first;
        while (std::next(line) != lines.end() && std::next(line)->second == 0) ++line;
        ranges.push_back(ranges.size() == most_listed ? "and more"
                         : line->first == first       ? std::to_string(first)
                                                      : fmt::format("{}-{}", first, line->first));
    }
    return join(ranges, ", ");
}

// The share is rounded down, so that 100% means all.
std::string share_text(std::ptrdiff_t run, std::ptrdiff_t all, const char* one, const char* many) {
    return fmt::format("{} of {} {} ({}%)", run, all, all == 1 ? one : many,
                       100 * run / std::max<std::ptrdiff_t>(all, 1));
}

std::string branch_records(const FileCoverage& file) {
    std::set<std::pair<int, int>> reached;
    for (const auto& [branch, count] : file.branches)
        if (count > 0) reached.emplace(branch[0], branch[1]);
    std::string text;
    for (const auto& [branch, count] : file.branches)
        text += fmt::format("BRDA:{},{},{},{}\n", branch[0], branch[1], branch[2],
                            reached.contains({branch[0], branch[1]}) ? std::to_string(count) : "-");
    return text + fmt::format("BRF:{}\nBRH:{}\n", file.branches.size(), count_run(file.branches));
}

void add_counts(FileCoverage& total, const FileCoverage& more, const auto& combine) {
    const auto add = [&](auto member) {
        for (const auto& [key, count] : more.*member) (total.*member)[key] = combine((total.*member)[key], count);
    };
    add(&FileCoverage::lines);
    add(&FileCoverage::functions);
    add(&FileCoverage::branches);
}

}  // namespace

std::string name_in_coverage(const Path& file) {
    const Path path = resolved(file), folder = resolved(".");
    return is_within(path, folder) ? path.lexically_relative(folder) : path;
}

Coverage of_files_only(const Coverage& coverage) {
    Coverage kept;
    for (const auto& [name, file] : coverage) {
        // Two names may lead to one file.
        if (file_exists(name) && !file.lines.empty()) add_counts(kept[name_in_coverage(name)], file, std::bit_or());
    }
    return kept;
}

Json coverage_to_json(const Coverage& coverage) {
    Json::Object files;
    for (const auto& [name, file] : coverage) {
        Json::Array lines, functions, branches;
        for (const auto& [line, count] : file.lines) lines.emplace_back(Json::Array{line, count});
        for (const auto& [function, count] : file.functions)
            functions.emplace_back(Json::Array{function.first, count, function.second});
        for (const auto& [branch, count] : file.branches)
            branches.emplace_back(Json::Array{branch[0], count, branch[1], branch[2]});
        files.push_back({name, Json::Object{{"lines", lines}, {"functions", functions}, {"branches", branches}}});
        if (!file.is_included) files.back().value.set("included", false);
    }
    return files;
}

void add_coverage(Coverage& total, const JsonView& json) {
    const auto number = [](const JsonView& value) { return int(std::min<std::int64_t>(value.count(), 1 << 24)); };
    Coverage more;
    for (const std::string& name : json.keys()) {
        const JsonView record = json[name];
        FileCoverage& file = more[name];
        for (const JsonView& line : record["lines"].items()) file.lines[number(line[0])] = number(line[1]);
        for (const JsonView& function : record["functions"].items())
            file.functions[{number(function[0]), function[2].string()}] = number(function[1]);
        for (const JsonView& branch : record["branches"].items())
            file.branches[{number(branch[0]), number(branch[2]), number(branch[3])}] = number(branch[1]);
        file.is_included = record["included"].boolean(true);
    }
    add_coverage(total, more);
}

// What one shard has compiled replaces what another could only read.
void add_coverage(Coverage& total, const Coverage& more) {
    for (const auto& [name, file] : more) {
        const auto [known, is_new] = total.try_emplace(name, file);
        if (is_new || !file.is_included) continue;
        if (!known->second.is_included) known->second = {};
        add_counts(known->second, file, std::plus());
    }
}

NamedOutput coverage_output(const Path& file) {
    return {"--coverage", file, {".info", ".lcov"}};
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
        text += branch_records(file);
        for (const auto& [line, count] : file.lines) text += fmt::format("DA:{},{}\n", line, count);
        text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", file.lines.size(), count_run(file.lines));
    }
    // Only lcov 2 knows comments, but every reader knows a test's name.
    return sealed(text + "TN:" + blank_mark("coverage") + '\n');
}

std::vector<std::string> coverage_summary(const Coverage& coverage) {
    if (coverage.empty()) return {"no test runs GLSL from a file of yours"};
    std::vector<std::string> texts;
    std::array<std::ptrdiff_t, 2> lines{}, branches{};  // Those with a count, and all.
    const auto share = [](std::array<std::ptrdiff_t, 2>& total, const auto& counts, const char* one, const char* many) {
        total = {total[0] + count_run(counts), total[1] + std::ssize(counts)};
        return share_text(count_run(counts), std::ssize(counts), one, many);
    };
    for (const auto& [name, file] : coverage) {
        std::map<int, int> fewest_taken;
        for (const auto& [branch, count] : file.branches) {
            int& fewest = fewest_taken.try_emplace(branch[0], count).first->second;
            fewest = std::min(fewest, count);
        }
        // Those in a line that did not run need no mention.
        for (const auto& [line, count] : file.lines)
            if (count == 0 || !fewest_taken.contains(line)) fewest_taken[line] = 1;
        const std::string not_run = lines_without_count(file.lines), not_taken = lines_without_count(fewest_taken);
        std::vector<std::string> parts{share(lines, file.lines, "line", "lines")};
        if (!not_run.empty()) parts.push_back(file.is_included ? "not run: " + not_run : "no test includes it");
        if (!file.branches.empty()) parts.push_back(share(branches, file.branches, "branch", "branches"));
        if (!not_taken.empty()) parts.push_back("not taken: " + not_taken);
        texts.push_back(name + ": " + join(parts, "; "));
    }
    texts.push_back("total: " + share_text(lines[0], lines[1], "line", "lines") +
                    (branches[1] > 0 ? "; " + share_text(branches[0], branches[1], "branch", "branches") : ""));
    return texts;
}

}  // namespace tintype
