#include "base/text.hpp"
#include "scene/format/form_text.hpp"
#include "scene/format/project.hpp"
#include "scene/format/schema.hpp"
#include "scene/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace tintype {
namespace {

constexpr const char* scene_introduction = R"(# Scene reference

<!-- Written by `tintype schema --markdown` from the fields' declarations in src/scene. Edit those. -->

Every key of a scene. [Scenes](scenes.md) explains the conventions: units, colours, paths, shorthands and pointers.
)";

constexpr const char* project_introduction = R"(# Project reference

<!-- Written by `tintype schema --project --markdown` from the fields' declarations in src/scene. Edit those. -->

Every key of `tintype.json`. [Projects](projects.md) explains how to use them.
)";

class ReferenceWriter {
public:
    void section(std::string_view title, const std::function<std::string()>& body) {
        if (std::ranges::count(titles_, title) > 0) return;
        titles_.push_back(title);
        std::string& text = sections_.emplace_back();
        text = fmt::format("\n## {}{}\n", char(std::toupper(title[0])), title.substr(1));
        text += body();
    }

    // A row that is identical to one of an earlier type is listed by its key only, because materials share many fields.
    std::string table(const Describe& describe, std::vector<std::string>* earlier_rows = nullptr) {
        Fields fields;
        describe(fields);
        std::string rows;
        std::vector<std::string> repeated;
        for (const Field& field : fields.fields) {
            const Json& default_value = field.slot.default_value;
            const std::string fallback =
                default_value.is_null() ? "" : '`' + replace_all(to_compact_json(default_value), ",", ", ") + '`';
            const std::string row =
                fmt::format("| `{}` | {} | {} | {} |\n", field.key, expected_value_text(field.slot, true),
                            field.is_required ? "required" : fallback, field.doc);
            if (earlier_rows != nullptr && std::ranges::count(*earlier_rows, row) > 0) {
                repeated.push_back(fmt::format("`{}`", field.key));
                continue;
            }
            if (earlier_rows != nullptr) earlier_rows->push_back(row);
            rows += row;
            add_sections_within(field.slot);
        }
        return (rows.empty() ? "" : "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n" + rows) +
               (repeated.empty() ? "" : "\nAs above: " + join(repeated, ", ") + ".\n");
    }

    std::string text() const { return join({sections_.begin(), sections_.end()}, ""); }

private:
    std::string typed_body(const form::Typed& typed) {
        std::string body =
            typed.first_is_default ? fmt::format("\n`type` defaults to `{}`.\n", typed.types[0].name) : "";
        if (const std::string shared = typed.shared ? table(typed.shared) : ""; !shared.empty())
            body += "\nEvery type has:\n" + shared;
        std::vector<std::string> rows;
        for (const form::Typed::Type& type : typed.types)
            body +=
                fmt::format("\n### `{}` {}\n\n{}\n", type.name, typed.title, type.doc) + table(type.describe, &rows);
        return body;
    }

    void add_sections_within(const Slot& slot) {
        if (const auto* record = std::get_if<form::Record>(&slot.form))
            section(record->title, [&] { return table(record->describe); });
        if (const auto* typed = std::get_if<form::Typed>(&slot.form))
            section(typed->title, [&] { return typed_body(*typed); });
        if (const auto* list = std::get_if<form::List>(&slot.form)) add_sections_within(list->append());
        if (const auto* map = std::get_if<form::Map>(&slot.form)) add_sections_within(map->insert(""));
        if (const auto* either = std::get_if<form::Either>(&slot.form))
            for (const Slot& choice : either->forms) add_sections_within(choice);
    }

    std::vector<std::string_view> titles_;
    std::deque<std::string> sections_;  // A deque keeps references valid while nested sections are added.
};

std::string reference_of(auto root, const char* title) {
    ReferenceWriter writer;
    writer.section(title, [&] { return writer.table([&](Fields& fields) { root.describe(fields); }); });
    return writer.text();
}

}  // namespace

std::string scene_reference() {
    return scene_introduction + reference_of(Scene(), "scene");
}

std::string project_reference() {
    return project_introduction + reference_of(Project(), "project");
}

}  // namespace tintype
