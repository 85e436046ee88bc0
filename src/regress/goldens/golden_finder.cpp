#include "regress/goldens/golden_finder.hpp"

#include "base/glob.hpp"
#include "base/limits.hpp"
#include "base/slots.hpp"
#include "base/text.hpp"
#include "batch/jobs/load.hpp"
#include "scene/format/reader.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// The text of a glob without its stars, and the length of the part before its first wildcard.
std::pair<std::string, std::size_t> literal_of(std::string_view glob) {
    std::string text;
    std::size_t fixed = std::string::npos;
    for (std::size_t i = 0; i < glob.size(); ++i) {
        if (glob[i] == '*' || glob[i] == '?' || glob[i] == '[') fixed = std::min(fixed, text.size());
        if (glob[i] != '*') text += glob[glob[i] == '\\' && i + 1 < glob.size() ? ++i : i];
    }
    return {text, fixed};
}

// The file that a glob names when its stars stand for nothing, if there is one.
Path main_file_of(const std::string& glob) {
    const std::string text = literal_of(glob).first;
    return text != glob && !matches_glob(text, glob) ? Path() : Path(text).lexically_normal();
}

// A name in the project's own manner, such as "a_1.png", if a pattern has one.
Path first_alternative(const Path& target, const std::vector<std::string>& globs) {
    for (const char* ending : {"~2", "_1", "-1", ".1", "1"}) {
        const Path name = target.stem().string() + ending + target.extension().string();
        for (const std::string& glob : globs)
            if (matches_glob(name, Path(glob).filename()) &&
                matches_glob(target.parent_path(), Path(glob).lexically_normal().parent_path()))
                return target.parent_path() / name;
    }
    return {};
}

bool is_same_file(const Path& a, const Path& b) {
    return resolved(a) == resolved(b);
}

}  // namespace

void Goldens::read() {
    for (Golden& golden : answers) golden.bytes = read_file(golden.path, limits::asset_bytes);
}

TestSettings test_settings_of(const Job& job) {
    TestSettings settings;
    const Json block = job.test_block();
    if (block == Json::Object{}) return settings;
    Reader reader(Encoding::srgb);
    reader.read(block, slot::record("test", settings), "/test");
    if (job.is_image) throw_if_any(std::move(reader.errors));
    // The project's own copies have the pointers that errors should give.
    const Project& project = *job.options->project;
    for (const std::size_t i : project.entries_for({job.name, job.full_name()})) {
        const NamedSettings& entry = project.tests[i];
        const auto is_from_entry = [&](const char* key) {
            const Json *used = block.find(key), *stated = entry.json.find(key);
            return used != nullptr && stated != nullptr && used->origin().source == stated->origin().source &&
                   used->origin().offset == stated->origin().offset;
        };
        if (is_from_entry("mask")) settings.mask = entry.settings.mask;
        if (is_from_entry("golden")) settings.golden = entry.settings.golden;
        if (is_from_entry("expect")) settings.expect = entry.settings.expect;
    }
    return settings;
}

std::vector<OutputTarget> tested_targets(const Job& job) {
    std::vector<OutputTarget> targets = output_targets(job.full_name() + ".png", job.options->aovs);
    std::erase_if(targets, [](const OutputTarget& target) { return target.kind == OutputKind::camera; });
    return targets;
}

std::vector<Path> image_names(const Job& job) {
    if (job.is_image) return {Path(job.name).replace_filename(job.input.filename())};
    return vector_of(tested_targets(job), [](const OutputTarget& target) { return target.path; });
}

Path numbered(const Path& golden, int number) {
    return Path(golden).replace_filename(
        fmt::format("{}~{}{}", golden.stem().string(), number, golden.extension().string()));
}

Path without_number(const Path& golden) {
    const std::string stem = golden.stem();
    const std::size_t tilde = stem.find_last_not_of("0123456789");
    if (tilde == 0 || tilde >= stem.size() - 1 || stem[tilde] != '~') return golden;
    return Path(golden).replace_filename(stem.substr(0, tilde) + golden.extension().string());
}

Path count_up(Path first, const std::function<bool(const Path&)>& is_taken) {
    const std::string stem = first.stem(), extension = first.extension();
    const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
    for (int number = std::stoi('0' + stem.substr(digits, 6)); is_taken(first);)
        first.replace_filename(stem.substr(0, digits) + std::to_string(++number) + extension);
    return first;
}

const std::set<std::string>& GoldenFinder::listing_of(const Path& folder) {
    const auto [listing, is_new] = listings_.try_emplace(folder);
    if (std::error_code error; is_new) listing->second = names_in(folder, error);
    return listing->second;
}

std::vector<Path> GoldenFinder::files_matching(const std::string& glob) {
    std::vector<Path> paths{Path()};
    for (const Path& part : Path(glob)) {
        const auto [text, fixed] = literal_of(part.string());
        const std::string start = text.substr(0, fixed);
        std::vector<Path> next;
        for (const Path& folder : paths) {
            if (fixed == std::string::npos) {
                next.push_back(folder / text);
                continue;
            }
            const std::set<std::string>& names = listing_of(folder.lexically_normal());
            for (auto name = names.lower_bound(start); name != names.end() && name->starts_with(start); ++name)
                if (!name->starts_with('.') && matches_glob(*name, part)) next.push_back(folder / *name);
        }
        paths = std::move(next);
    }
    std::erase_if(paths, [&](const Path& path) {
        return !listing_of(path.lexically_normal().parent_path()).contains(path.filename()) || !is_image_file(path);
    });
    return paths;
}

std::string GoldenFinder::glob_of(const GoldenPattern& pattern, const Path& input_folder, const Path& top,
                                  const std::string& name, const std::optional<std::string>& platform) const {
    const Path base = pattern.location.origin.source ? pattern.location.origin.source->folder : Path();
    const auto below = [&](const Path& folder) {
        return escape_glob(absolute_normal(input_folder).lexically_relative(absolute_normal(folder)).string());
    };
    // In one pass, since a name may hold braces itself.
    std::string glob;
    for (const std::string& piece : split('}' + pattern.text, '{')) {
        const std::string key = piece.substr(0, piece.find('}'));
        if (key == "platform" && platform.value_or(platform_).empty()) return {};
        const std::string ending = key.starts_with("name%") ? escape_glob(key.substr(5)) : "";
        glob += key.starts_with("name") ? name.substr(0, name.size() - (name.ends_with(ending) ? ending.size() : 0))
                : key == "folder"       ? below(base)
                : key == "subfolder"    ? below(top.empty() ? input_folder : top)
                : key == "platform"     ? platform.value_or(platform_)
                                        : "";
        glob += piece.substr(std::min(key.size() + 1, piece.size()));
    }
    return escape_glob(base.string()) / Path(glob);
}

std::vector<std::string> GoldenFinder::globs_for(const Job& job, const TestSettings& settings, const Path& name,
                                                 const std::string& platform) const {
    const std::string stem = job.is_image ? job.input.stem() : Path(job.full_name()).filename();
    const bool is_data = !job.is_image && name.extension() != ".png";
    std::vector<std::string> globs;
    for (const GoldenPattern& pattern : settings.golden) {
        if ((pattern.text.find("{platform}") == std::string::npos) != platform.empty()) continue;
        Path glob = glob_of(pattern, job.input.parent_path(), job.folder, escape_glob(stem), platform);
        if (is_data) glob.replace_extension(name.string().substr(job.full_name().size()));
        if (!glob.empty()) globs.push_back(glob);
    }
    return globs;
}

void GoldenFinder::reserve(const Job& job, const TestSettings& settings) {
    for (const Path& name : image_names(job))
        for (const std::string& platform : {std::string(), platform_}) {
            for (const std::string& glob : globs_for(job, settings, name, platform))
                reserved_.insert(main_file_of(glob));
            if (without_number(name) != name)
                reserved_.insert(((platform.empty() ? folder_ : own_folder()) / name).lexically_normal());
        }
}

std::vector<Path> GoldenFinder::of_all_platforms(const Job& job, const TestSettings& settings, const Path& name) {
    std::vector<Path> files;
    for (const std::string& glob : globs_for(job, settings, name, "*"))
        for (const std::string& each :
             {glob, Path(glob).replace_extension().string() + "~[0-9]*" + Path(glob).extension().string()})
            for (const Path& file : files_matching(each)) files.push_back(file.lexically_normal());
    return files;
}

Goldens GoldenFinder::look_in(const std::vector<std::string>& globs, const Job& job, const Path& name,
                              const std::vector<Path>& left_out) {
    Goldens goldens{.name = name};
    const auto mains = vector_of(globs, main_file_of);
    // "step_1.png" is no alternative for "step" if it is the golden of an input beside this one.
    const auto is_anothers = [&](const Path& path) {
        const Path input = Path(job.input).replace_filename(path.stem().string() + job.input.extension().string());
        return reserved_.contains(path) || std::ranges::count(left_out, path) > 0 ||
               (file_exists(input) && !is_same_file(input, path) && !is_same_file(input, job.input));
    };
    const auto add = [&](const Path& found) {
        const Path path = found.lexically_normal();
        const bool is_main = std::ranges::count(mains, path) > 0;
        if (job.is_image && is_same_file(path, job.input)) {
            if (is_main)
                throw bad_file(job.input, "this image would be its own golden", "keep the goldens in another place");
        } else if ((is_main || !is_anothers(path)) && std::ranges::count(goldens.answers, path, &Golden::path) == 0) {
            goldens.answers.push_back({path});
        }
    };
    for (std::size_t i = 0; i < globs.size(); ++i) {
        if (!mains[i].empty()) std::ranges::for_each(files_matching(escape_glob(mains[i].string())), add);
        if (literal_of(globs[i]).second != std::string::npos) std::ranges::for_each(files_matching(globs[i]), add);
    }
    const auto first_main = std::ranges::find_if(mains, [](const Path& path) { return !path.empty(); });
    goldens.target = !goldens.answers.empty()    ? goldens.answers[0].path
                     : first_main != mains.end() ? *first_main
                                                 : Path();

    std::set<Path> numbered_from(mains.begin(), mains.end());
    numbered_from.insert(goldens.target);
    numbered_from.erase(Path());
    for (const Path& main : numbered_from) {
        const std::string stem = Path(main).replace_extension();
        for (const Path& other : files_matching(escape_glob(stem) + "~*" + escape_glob(main.extension().string())))
            if (without_number(other) == main) add(other);
    }
    return goldens;
}

Goldens GoldenFinder::find(const Job& job, const TestSettings& settings, const Path& name) {
    const auto look = [&](const std::string& platform) {
        const std::vector<std::string> globs = globs_for(job, settings, name, platform);
        const Path usual = (platform.empty() ? folder_ : own_folder()) / name;
        // `accept --platform` does not know the patterns, so it may have used the platform's usual folder.
        if (globs.empty() || (!platform.empty() && file_exists(usual)))
            return look_in({escape_glob(usual.string())}, job, name);
        Goldens goldens =
            look_in(globs, job, name, platform.empty() ? of_all_platforms(job, settings, name) : std::vector<Path>());
        goldens.is_in_place = true;
        goldens.alternative = first_alternative(goldens.target, globs);
        return goldens;
    };
    Goldens shared = look("");
    if (platform_.empty()) return shared;
    Goldens goldens = look(platform_);
    if (job.is_image)
        for (Golden& golden : goldens.answers) golden.strict_reason = "the golden is this platform's own";
    // A platform that has only alternatives adds them to the shared answers.
    if (std::ranges::count(goldens.answers, goldens.target, &Golden::path) > 0)
        goldens.hides_shared = !shared.answers.empty();
    else
        for (const Golden& golden : shared.answers) goldens.answers.push_back({golden.path, false});
    return goldens;
}

}  // namespace tintype
