#include "scene/format/project.hpp"

#include "base/glob.hpp"
#include "base/limits.hpp"
#include "base/slots.hpp"
#include "scene/format/document.hpp"
#include "scene/format/read_scene.hpp"
#include "scene/format/reader.hpp"

namespace tintype {
namespace {

Slot appended_text(std::vector<std::string>& texts) {
    return {form::Text{[&texts](const std::string& text, const SourceLocation&) { texts.push_back(text); }}};
}

}  // namespace

void ProjectInput::describe(Fields& f) {
    f.keep_location(options_location);
    f.add("folder", slot::file(path), "A folder of inputs, or one file.").required();
    f.add("match", slot::one_or_list(appended_text(match)),
          "Which of its files to take, as for `--match`. By default, its scenes.");
    f.add("options", {form::List{[this] { return appended_text(options); }}},
          "Options that change its scenes, and `--aov`, with a string for each word of the command line.");
}

void Project::describe(Fields& f) {
    f.add("$schema", {form::Text{[](const std::string&, const SourceLocation&) {}}},
          "The file of `tintype schema --project`, for editors.");
    const auto input = [](ProjectInput& item) {
        return slot::either({slot::file(item.path), slot::record("input", item)});
    };
    f.add("inputs", slot::list(inputs, input),
          "What `tintype test` runs when it is given no input. If two entries take one file, the later one counts.");
    const auto entry = [this](const std::string& glob) {
        NamedSettings& named = tests.emplace_back(NamedSettings{glob});
        return Slot{form::Record{"test", [&named](Fields& fields) {
                                     fields.keep_json(named.json);
                                     named.settings.describe(fields);
                                 }}};
    };
    f.add("tests", {form::Map{entry}},
          "Settings by the tests' names, as for `--only`. Later entries win, and a scene's own block wins over all.");
}

Project Project::read(const Path& file) {
    Reader reader(Encoding::srgb);
    const Json json = parse_text({file, file.parent_path(), read_file(file, limits::scene_bytes)}, reader.errors);
    Project project;
    project.file = file;
    reader.read(json, slot::record("project", project), "");
    throw_if_any(std::move(reader.errors));
    for (std::size_t i = 0; i < project.tests.size(); ++i) {
        if (has_wildcard(project.tests[i].glob))
            project.with_wildcards_.push_back(i);
        else
            project.by_name_[project.tests[i].glob] = i;
    }
    return project;
}

std::set<std::size_t> Project::entries_for(std::initializer_list<std::string> names) const {
    std::set<std::size_t> entries;
    for (const std::string& name : names) {
        if (const auto found = by_name_.find(name); found != by_name_.end()) entries.insert(found->second);
        for (const std::size_t i : with_wildcards_)
            if (matches_glob(name, tests[i].glob)) entries.insert(i);
    }
    return entries;
}

Json Project::test_block(std::initializer_list<std::string> names, const Json* own) const {
    if (own != nullptr && own->object() == nullptr) return *own;  // The reader reports it.
    Json block = Json::Object{};
    const auto add = [&](const Json& settings) {
        for (const auto& [key, value] : *settings.object()) block.set(key, value);
        block.set_origin(settings.origin());
    };
    for (const std::size_t i : entries_for(names)) add(tests[i].json);
    if (own != nullptr) add(*own);
    return block;
}

}  // namespace tintype
