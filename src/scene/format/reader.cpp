#include "scene/format/reader.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "scene/color_text.hpp"
#include "scene/format/form_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tintype {
namespace {

constexpr const char* color_hint = R"(write [r, g, b] or one number in linear light, or "#rrggbb" in sRGB)";

// The keywords and type names that a slot accepts.
std::vector<std::string> known_words(const Slot& slot) {
    std::vector<std::string> words;
    if (const auto* word = std::get_if<form::Word>(&slot.form)) words.assign(word->words.begin(), word->words.end());
    if (const auto* typed = std::get_if<form::Typed>(&slot.form))
        for (const form::Typed::Type& type : typed->types) words.emplace_back(type.name);
    if (const auto* either = std::get_if<form::Either>(&slot.form))
        for (const Slot& choice : either->forms) std::ranges::move(known_words(choice), std::back_inserter(words));
    return words;
}

std::vector<std::string> keys_of(const Fields& fields) {
    return vector_of(fields.fields, [](const Field& field) { return std::string(field.key); });
}

// Whether the value has the JSON type of this form. It may still be invalid, such as a number out of range.
bool matches_form(const Json& value, const Slot& slot) {
    const std::string* text = value.string();
    const auto is_known = [&] {
        return text != nullptr && std::ranges::count(known_words(slot), lowercase(*text)) > 0;
    };
    return std::visit<bool>(
        Overloaded{
            [&](const form::Flag&) { return value.boolean() != nullptr; },
            [&](const form::Number&) { return value.number() != nullptr; },
            [&](const form::Vector&) { return value.array() != nullptr; },
            [&](const form::Color&) {
                return value.number() != nullptr || value.array() != nullptr ||
                       (text != nullptr && text->starts_with('#'));
            },
            [&](const form::Text& form) { return text != nullptr && text->starts_with(form.prefix); },
            [&](const form::Nothing&) { return value.is_null(); }, [&](const form::File&) { return text != nullptr; },
            [&](const form::Word&) { return is_known(); }, [&](const form::Anything&) { return true; },
            [&](const form::Record&) { return value.object() != nullptr; },
            [&](const form::Typed&) { return value.object() != nullptr || is_known(); },
            [&](const form::List&) { return value.array() != nullptr; },
            [&](const form::Map&) { return value.object() != nullptr; },
            [&](const form::Either& either) {
                return std::ranges::any_of(either.forms, [&](const Slot& form) { return matches_form(value, form); });
            }},
        slot.form);
}

// Detects a misspelt keyword such as "chekcer", which would otherwise be reported as a missing file.
bool is_misspelt_word(const Json& text, const Slot& slot) {
    return text.string()->find_first_of("./") == std::string::npos &&
           !closest_word(*text.string(), known_words(slot)).empty() && !file_exists(file_named_by(text, "").path);
}

std::string value_text(const Json& value) {
    if (const std::string* text = value.string()) return in_quotes(*text);
    if (const Json::Array* items = value.array()) return fmt::format("an array of {}", items->size());
    return value.object() != nullptr ? "an object" : to_compact_json(value);
}

bool looks_like_a_file(const Json& value) {
    return value.string() != nullptr && Path(*value.string()).has_extension() &&
           std::isalpha(value.string()->back()) != 0;
}

std::optional<std::string> file_hint(const Json& value, const Slot& slot) {
    if (slot.hint_for_file.empty() || !looks_like_a_file(value)) return std::nullopt;
    return replace_all(std::string(slot.hint_for_file), "FILE", value_text(value));
}

bool is_quoted_literal(const std::string& text) {
    char* end = nullptr;
    const bool is_number = std::isfinite(std::strtod(text.c_str(), &end)) && !text.empty() && *end == '\0';
    return is_number || text == "true" || text == "false";
}

// It names the other types that have this key, or else the closest key. Describing those types resets the struct, which
// is harmless, because the unknown key has already made it invalid.
std::string unknown_key_hint(const std::string& key, const Fields& fields, const form::Typed* typed) {
    std::vector<std::string> keys = keys_of(fields), owners;
    if (typed == nullptr) return suggest(key, keys);
    keys.emplace_back("type");
    for (const form::Typed::Type& type : typed->types) {
        Fields other;
        type.describe(other);
        if (std::ranges::count(keys_of(other), key) > 0) owners.push_back(in_quotes(type.name));
    }
    return owners.empty() ? suggest(key, keys)
                          : fmt::format("{} goes with \"type\": {}", in_quotes(key), join(owners, " or "));
}

}  // namespace

FileRef file_named_by(const Json& text, std::string pointer) {
    const Origin& origin = text.origin();
    const Path folder = origin.source ? origin.source->folder : Path();
    Path path = folder / *text.string();
    if (!file_exists(path)) path = folder / replace_all(*text.string(), "\\", "/");  // As typed on Windows.
    return {std::move(path), origin, std::move(pointer)};
}

void Reader::read(const Json& value, const Slot& slot, const std::string& pointer) {
    std::visit([&, this](const auto& form) { this->read(Context{value, slot, pointer}, form); }, slot.form);
}

void Reader::read(const Context& context, const form::Flag& flag) {
    if (context.value.boolean() == nullptr) return mismatch(context);
    flag.store(*context.value.boolean());
}

void Reader::read(const Context& context, const form::Number& number) {
    const double* value = context.value.number();
    const Range& range = number.range;
    if (value == nullptr || (number.is_integer && *value != std::floor(*value))) return mismatch(context);
    if (*value < range.min || *value > range.max || (range.exclusive_min && *value == range.min))
        return mismatch(context, std::abs(*value) > Range::max_magnitude
                                     ? fmt::format("the limit is {:g}", Range::max_magnitude)
                                     : "");
    number.store(*value);
}

bool Reader::read_numbers(const Context& context, Range range, bool is_integer, std::vector<double>& numbers) {
    const Slot component{form::Number{range, is_integer, [&](double value) { numbers.push_back(value); }}};
    const Json::Array& items = *context.value.array();
    for (std::size_t i = 0; i < items.size(); ++i) read(items[i], component, child_pointer(context.pointer, i));
    return numbers.size() == items.size();
}

void Reader::read(const Context& context, const form::Vector& vector) {
    const Json::Array* items = context.value.array();
    if (items == nullptr || std::ssize(*items) < vector.min_size || std::ssize(*items) > vector.max_size)
        return mismatch(context);
    std::vector<double> numbers;
    if (read_numbers(context, vector.range, vector.is_integer, numbers)) vector.store(numbers);
}

void Reader::read(const Context& context, const form::Color& color) {
    const auto store = [&](glm::vec4 value) { color.store(value, value); };
    const auto reject_alpha = [&] {
        error(context, "this colour takes no alpha", R"(a material has "opacity" for that)");
    };
    if (context.value.number() != nullptr) {
        const form::Number grey{not_negative, false, [&](double value) { store({glm::vec3(float(value)), 1}); }};
        return read(context.value, {grey}, context.pointer);
    }
    if (const std::string* text = context.value.string()) {
        const std::optional<glm::vec4> written = parse_hex_color(*text);
        if (!written) return mismatch(context, color_hint);
        if (written->a != 1 && !color.alpha) return reject_alpha();
        return color.store(decode_color(*written, encoding_), *written);
    }
    const Json::Array* items = context.value.array();
    if (items == nullptr || items->size() < 3 || items->size() > 4) return mismatch(context, color_hint);
    std::vector<double> numbers;
    if (!read_numbers(context, not_negative, false, numbers)) return;
    numbers.resize(4, 1);
    if (numbers[3] != 1 && !color.alpha) return reject_alpha();
    if (numbers[3] > 1) return error(context, "alpha must be from 0 to 1");
    store({numbers[0], numbers[1], numbers[2], numbers[3]});
}

void Reader::read(const Context& context, const form::Text& text) {
    if (context.value.string() == nullptr) return mismatch(context);
    text.store(*context.value.string(), {context.value.origin(), context.pointer});
}

void Reader::read(const Context& context, const form::File& file) {
    const std::string* text = context.value.string();
    if (text == nullptr || (text->empty() && !file.is_folder) || text->find('\0') != std::string::npos)
        return mismatch(context);
    file.store((file.is_folder ? folders : files).emplace_back(file_named_by(context.value, context.pointer)));
}

void Reader::read(const Context& context, const form::Word& word) {
    if (!matches_form(context.value, context.slot)) return mismatch(context);
    word.store(std::ranges::find(word.words, lowercase(*context.value.string())) - word.words.begin());
}

void Reader::read(const Context& context, const form::Nothing&) {
    if (!context.value.is_null()) mismatch(context);
}

void Reader::read(const Context& context, const form::Anything& anything) {
    anything.store(context.value, {context.value.origin(), context.pointer});
}

void Reader::read(const Context& context, const form::Record& record) {
    Fields fields;
    record.describe(fields);
    if (context.value.object() == nullptr)
        return mismatch(context, looks_like_a_file(context.value) && std::ranges::count(keys_of(fields), "file") > 0
                                     ? fmt::format(R"(write {{"file": {}}})", value_text(context.value))
                                     : "");
    read_fields(context, fields, nullptr);
}

void Reader::read(const Context& context, const form::Typed& typed) {
    const Json* name = context.value.object() != nullptr ? context.value.find("type") : &context.value;
    if (name == nullptr && !typed.first_is_default)
        return error(context, R"(missing key "type")", "choose from " + join(known_words(context.slot), ", "));
    auto type = typed.types.begin();
    if (name != nullptr) {
        const std::string pointer = name == &context.value ? context.pointer : child_pointer(context.pointer, "type");
        const Context name_context{*name, context.slot, pointer};
        if (name->string() == nullptr)
            return mismatch(name_context, "choose from " + join(known_words(context.slot), ", "));
        type = std::ranges::find(typed.types, lowercase(*name->string()), &form::Typed::Type::name);
        if (type == typed.types.end())
            return error(name_context, fmt::format("unknown {} type {}", typed.title, value_text(*name)),
                         file_hint(*name, context.slot).value_or(suggest(*name->string(), known_words(context.slot))));
    }
    Fields fields;
    type->describe(fields);
    if (typed.shared) typed.shared(fields);
    read_fields(context, fields, &typed);
}

void Reader::read(const Context& context, const form::List& list) {
    const Json::Array* items = context.value.array();
    if (items == nullptr) return mismatch(context, context.value.is_null() ? "" : "put it in [ ]");
    if (list.begin) list.begin();
    for (std::size_t i = 0; i < items->size() && error_count_ <= max_errors; ++i)
        read((*items)[i], list.append(), child_pointer(context.pointer, i));
}

void Reader::read(const Context& context, const form::Map& map) {
    if (context.value.object() == nullptr) return mismatch(context);
    for (const Json::Member& member : *context.value.object())
        read(member.value, map.insert(member.key), child_pointer(context.pointer, member.key));
}

void Reader::read(const Context& context, const form::Either& either) {
    for (const Slot& choice : either.forms)
        if (matches_form(context.value, choice) &&
            !(std::holds_alternative<form::File>(choice.form) && is_misspelt_word(context.value, context.slot)))
            return read(context.value, choice, context.pointer);
    const std::string* text = context.value.string();
    if (const std::optional<std::string> hint = file_hint(context.value, context.slot)) return mismatch(context, *hint);
    const bool takes_color = std::holds_alternative<form::Color>(either.forms[0].form);
    mismatch(context, takes_color && text != nullptr && closest_word(*text, known_words(context.slot)).empty()
                          ? color_hint
                          : "");
}

void Reader::read_fields(const Context& context, const Fields& fields, const form::Typed* typed) {
    const std::size_t errors_before = error_count_;
    for (SourceLocation* location : fields.locations) *location = {context.value.origin(), context.pointer};
    if (fields.json != nullptr) *fields.json = context.value;
    if (fields.digest != nullptr)
        *fields.digest = content_hash(to_compact_json(context.value) + std::to_string(int(encoding_)));

    std::vector<const Json::Member*> unknown;
    if (const Json::Object* members = context.value.object()) {
        for (const Json::Member& member : *members) {
            const auto field = std::ranges::find(fields.fields, member.key, &Field::key);
            if (field == fields.fields.end()) {
                if (typed == nullptr || member.key != "type") unknown.push_back(&member);
                continue;
            }
            if (field->is_fixed) fixed_pointers.push_back(child_pointer(context.pointer, member.key));
            read(member.value, field->slot, child_pointer(context.pointer, member.key));
            warn_about_missing_keys(context, *field, member.value);
        }
    }
    for (const Field& field : fields.fields)
        if (field.is_required && context.value.find(field.key) == nullptr && unknown.empty())
            error(context, "missing key " + in_quotes(field.key), "it takes " + expected_value_text(field.slot));

    for (const Json::Member* member : unknown)
        report([&] {
            return Diagnostic{member->value.origin().of_key(), child_pointer(context.pointer, member->key),
                              "unknown key " + in_quotes(member->key), unknown_key_hint(member->key, fields, typed)};
        });
    if (error_count_ > errors_before) return;
    for (const Fields::Rule& rule : fields.rules) {
        const std::string message = rule.check();
        if (message.empty()) continue;
        const Json* value = context.value.find(rule.key);
        error({value != nullptr ? *value : context.value, context.slot, child_pointer(context.pointer, rule.key)},
              message, std::string(rule.hint));
    }
}

void Reader::warn_about_missing_keys(const Context& context, const Field& field, const Json& value) {
    if (field.needed_keys.empty() || value == field.slot.default_value) return;
    const auto is_missing = [&](std::string_view keys) {
        const auto is_set = [&](const auto& key) { return context.value.find({key.begin(), key.end()}) != nullptr; };
        return std::ranges::none_of(std::views::split(keys, '|'), is_set);
    };
    const auto missing = std::ranges::find_if(field.needed_keys, is_missing);
    if (missing == field.needed_keys.end() || warnings.size() >= limits::warnings) return;
    const SourceLocation location{value.origin(), child_pointer(context.pointer, field.key)};
    const std::string needed = in_quotes(missing->substr(0, missing->find('|')));
    warnings.push_back(location.warning(fmt::format("{} needs {}, which is not set", in_quotes(field.key), needed),
                                        fmt::format("set {} too", needed)));
}

void Reader::mismatch(const Context& context, std::string hint) {
    if (const std::string* text = context.value.string(); text != nullptr && hint.empty())
        hint = is_quoted_literal(*text) ? "remove the quotes" : suggest(*text, known_words(context.slot));
    if (hint.empty() && context.value.array() == nullptr &&
        expected_value_text(context.slot).find(" numbers") != std::string::npos)
        hint = "write numbers as a list, such as [1, 2, 3]";
    error(context, fmt::format("expected {}, not {}", expected_value_text(context.slot), value_text(context.value)),
          std::move(hint));
}

void Reader::error(const Context& context, std::string message, std::string hint) {
    report([&] {
        return Diagnostic{context.value.origin().of_value(), context.pointer, std::move(message), std::move(hint)};
    });
}

// Finding a line number scans the file, so diagnostics past `max_errors` are counted but not built.
void Reader::report(const std::function<Diagnostic()>& make) {
    if (error_count_++ < max_errors) errors.push_back(make());
}

}  // namespace tintype
