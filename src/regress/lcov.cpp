#include "regress/lcov.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/jobs/load.hpp"
#include "glsl/preprocess.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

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

std::string name_in_coverage(const Path& file) {
    const Path path = resolved(file), folder = resolved(".");
    return is_within(path, folder) ? path.lexically_relative(folder) : path;
}

bool has_glsl_extension(const Path& file) {
    static const std::set<std::string> others{".comp", ".geom", ".gs", ".tcs", ".tes", ".tesc", ".tese"};
    const std::string extension = extension_of(file);
    return others.contains(extension) || (is_shader_file(file) && extension != ".spv" && extension != ".glslp");
}

// Hidden files are matched only by name, as in a shell, and ** follows no link.
void add_matches(const Path& path, std::span<const std::string> parts, std::set<Path>& found) {
    if (parts.empty() && file_exists(path)) found.insert(resolved(path));
    if (!folder_exists(path)) return;
    const std::string part = parts.empty() ? "**" : parts[0];
    const bool spans_folders = part == "**";
    if (!parts.empty() && (spans_folders || std::filesystem::exists(path / part)))
        add_matches(spans_folders ? path : path / part, parts.subspan(1), found);
    std::error_code error;
    for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
        const Path& inner = entry->path();
        if (fnmatch(part.c_str(), inner.filename().c_str(), FNM_PERIOD) != 0 || inner.filename() == part) continue;
        if (!spans_folders)
            add_matches(inner, parts.subspan(1), found);
        else if (folder_exists(inner) ? !entry->is_symlink() : parts.empty() && has_glsl_extension(inner))
            add_matches(inner, parts, found);
    }
    if (error) throw bad_file(path, "cannot read the folder: " + error.message());
}

// No test says which macros are set, so the text is first read as it stands, with every branch of its #ifs.
std::optional<FileCoverage> unincluded_file(const Path& path) {
    const FileData file = FileData::of(path, read_file(path, limits::asset_bytes));
    if (file.bytes.find('\0') != std::string_view::npos) return std::nullopt;
    glsl::Text text;
    FileCoverage counts{.is_included = false};
    for (const bool preprocesses : {false, true}) {
        try {
            if (!preprocesses) text.append_file(file, [](const std::string&, const FileData&) { return std::nullopt; });
            text.take_directives("error");
            for (const glsl::Site& site : glsl::coverage_sites(preprocesses ? glsl::preprocess(text, "450") : text))
                counts.count_of(site);
            if (!preprocesses || !counts.lines.empty()) return counts;
        } catch (const Failure&) {
            // The next way may read it.
        }
    }
    if (!has_glsl_extension(path)) return std::nullopt;
    // It is a piece of a function, or it has a mistake.
    int number = 0;
    for (const std::string& line : split(glsl::without_comments(file.bytes), '\n'))
        if (++number; line.find(';') != std::string::npos) counts.lines[number] = 0;
    return counts;
}

}  // namespace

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

std::set<Path> files_matching(const std::vector<std::string>& globs) {
    std::set<Path> all;
    for (const std::string& glob : globs) {
        std::vector<std::string> parts = split(glob, '/');
        if (parts.size() == 1 && !std::filesystem::exists(glob)) parts.insert(parts.begin(), "**");
        std::erase(parts, "");
        std::set<Path> found;
        if (!glob.empty()) add_matches(glob.starts_with('/') ? "/" : ".", parts, found);
        if (found.empty())
            throw bad_usage("no file matches --coverage-of " + shell_word(glob),
                            "for example --coverage-of 'lib/**/*.glsl'");
        all.merge(found);
    }
    return all;
}

Diagnostics add_unincluded_files(Coverage& coverage, const std::set<Path>& files) {
    Diagnostics warnings;
    for (const Path& path : files) {
        const std::string name = name_in_coverage(path);
        if (coverage.contains(name)) continue;
        Diagnostic problem{.where = {name}, .message = "it is not GLSL"};
        try {
            if (const std::optional<FileCoverage> file = unincluded_file(path)) {
                if (!file->lines.empty()) coverage[name] = *file;
                continue;
            }
        } catch (const Failure& failure) {
            problem.message = failure.diagnostics().front().message;
        }
        problem.message += ", so the coverage leaves it out";
        problem.severity = Severity::serious_warning;
        warnings.push_back(std::move(problem));
    }
    return warnings;
}

// The format is that of geninfo(1), under "TRACEFILE FORMAT".
NamedOutput coverage_output(const Path& file) {
    return {"--coverage", file, {".info", ".lcov"}, [](std::string_view start) {
                return start.starts_with("TN:") || start.starts_with("SF:");
            }};
}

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
    return text;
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
