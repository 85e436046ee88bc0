#include "regress/coverage/counted_files.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "batch/jobs/load.hpp"
#include "glsl/preprocess.hpp"
#include "regress/coverage/lcov.hpp"

#include <fnmatch.h>

namespace tintype {
namespace {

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
        warnings.push_back(problem.as(Severity::serious_warning));
    }
    return warnings;
}

}  // namespace tintype
