#include "scene/format/schema.hpp"

#include "base/overloaded.hpp"
#include "base/slots.hpp"
#include "base/text.hpp"
#include "scene/format/project.hpp"
#include "scene/scene.hpp"

#include <algorithm>

namespace tintype {
namespace {

using Members = Json::Object;

Json any_of(Json::Array choices) {
    return Members{{"anyOf", std::move(choices)}};
}

Json number_schema(Range range, bool is_integer) {
    Json schema = Members{{"type", is_integer ? "integer" : "number"}};
    if (range.min > -Range::max_magnitude) schema.set(range.exclusive_min ? "exclusiveMinimum" : "minimum", range.min);
    if (range.max < Range::max_magnitude) schema.set("maximum", range.max);
    return schema;
}

Json array_schema(Json item, int min_size, int max_size) {
    return Members{{"type", "array"}, {"items", std::move(item)}, {"minItems", min_size}, {"maxItems", max_size}};
}

// The enum gives editors their completions, and the pattern accepts any letter case.
Json words_schema(const std::vector<std::string_view>& words) {
    std::vector<std::string> patterns;
    for (const std::string_view word : words) {
        std::string& pattern = patterns.emplace_back();
        for (const char letter : word)
            pattern += std::isalpha(letter) != 0        ? std::string{'[', letter, char(std::toupper(letter)), ']'}
                       : letter == '+' || letter == '.' ? std::string{'[', letter, ']'}
                                                        : std::string{letter};
    }
    return any_of({Members{{"enum", json_array(words)}},
                   Members{{"type", "string"}, {"pattern", "^(" + join(patterns, "|") + ")$"}}});
}

class SchemaWriter {
public:
    Json definitions = Members{};

    Json object(const Fields& fields, Members properties = {}, Json::Array required = {}) {
        for (const Field& field : fields.fields) {
            Json property = schema(field.slot);
            property.set("description", field.doc);
            if (!field.slot.default_value.is_null()) property.set("default", field.slot.default_value);
            properties.push_back({std::string(field.key), std::move(property)});
            if (field.is_required) required.emplace_back(field.key);
        }
        Json result =
            Members{{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
        if (!required.empty()) result.set("required", std::move(required));
        return result;
    }

private:
    Json reference(std::string_view title, const std::function<Json()>& make) {
        const std::string name = replace_all(std::string(title), " ", "_");
        if (definitions.find(name) == nullptr) {
            definitions.set(name, {});  // A placeholder, which stops the recursion for types that contain themselves.
            definitions.set(name, make());
        }
        return Members{{"$ref", "#/$defs/" + name}};
    }

    Json typed_schema(const form::Typed& typed) {
        Json::Array choices;
        std::vector<std::string_view> shorthands;
        for (const form::Typed::Type& type : typed.types) {
            Fields fields;
            type.describe(fields);
            if (typed.shared) typed.shared(fields);
            const bool is_default = typed.first_is_default && &type == typed.types.data();
            Json choice =
                object(fields, {{"type", words_schema({type.name})}}, is_default ? Json::Array{} : Json::Array{"type"});
            choice.set("description", type.doc);
            choices.push_back(std::move(choice));
            if (std::ranges::none_of(fields.fields, &Field::is_required)) shorthands.push_back(type.name);
        }
        choices.push_back(words_schema(shorthands));
        return any_of(std::move(choices));
    }

    Json schema(const Slot& slot) {
        return std::visit<Json>(
            Overloaded{
                [](const form::Flag&) {
                    return Members{{"type", "boolean"}};
                },
                [](const form::Number& number) { return number_schema(number.range, number.is_integer); },
                [](const form::Vector& vector) {
                    return array_schema(number_schema(vector.range, vector.is_integer), vector.min_size,
                                        vector.max_size);
                },
                [&](const form::Color&) {
                    return reference("color", [] {
                        const Json channel = number_schema(not_negative, false);
                        const Members hex{{"type", "string"},
                                          {"pattern", "^#([0-9a-fA-F]{3}|([0-9a-fA-F]{2}){3,4}|[0-9a-fA-F]{16})$"}};
                        return any_of({channel, array_schema(channel, 3, 4), hex});
                    });
                },
                [](const form::Text&) {
                    return Members{{"type", "string"}};
                },
                [](const form::File&) {
                    return Members{{"type", "string"}, {"minLength", 1}};
                },
                [](const form::Word& word) { return words_schema(word.words); },
                [](const form::Nothing&) {
                    return Members{{"type", "null"}};
                },
                [](const form::Anything&) { return Members{}; },
                [&](const form::Record& record) {
                    return reference(record.title, [&] {
                        Fields fields;
                        record.describe(fields);
                        return object(fields);
                    });
                },
                [&](const form::Typed& typed) { return reference(typed.title, [&] { return typed_schema(typed); }); },
                [&](const form::List& list) {
                    if (list.begin) list.begin();
                    return Members{{"type", "array"}, {"items", schema(list.append())}};
                },
                [&](const form::Map& map) {
                    return Members{{"type", "object"}, {"additionalProperties", schema(map.insert(""))}};
                },
                [&](const form::Either& either) {
                    Json::Array choices;
                    for (const Slot& choice : either.forms) choices.push_back(schema(choice));
                    return any_of(std::move(choices));
                }},
            slot.form);
    }
};

Json schema_of(auto root, const char* title) {
    Fields fields;
    root.describe(fields);
    SchemaWriter writer;
    Json schema = writer.object(fields);
    schema.object()->insert(schema.object()->begin(),
                            {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", title}});
    schema.set("$defs", std::move(writer.definitions));
    return schema;
}

}  // namespace

Json scene_schema() {
    return schema_of(Scene(), "tintype scene");
}

Json project_schema() {
    return schema_of(Project(), "tintype project");
}

}  // namespace tintype
