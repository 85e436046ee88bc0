#include "scene/format/reader.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "scene/color_text.hpp"
#include "scene/format/form_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

constexpr const char* color_hint = R"(write [r, g, b] or one number in linear light, or "#rrggbb" in sRGB)";

const form::Typed::Type* find_type(const form::Typed& typed, std::string_view name) {
    const auto found = std::ranges::find(typed.types, lowercase(name), &form::Typed::Type::name);
    return found == typed.types.end() ? nullptr : &*found;
}

// The strings that a slot knows by name.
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
    std::vector<std::string> keys;
    keys.reserve(fields.fields.size());
    for (const Field& field : fields.fields) keys.emplace_back(field.key);
    return keys;
}

// Whether the value was meant in this form, rightly written or not.
bool suits(const Json& value, const Slot& slot) {
    const std::string* text = value.string();
    const auto is_known = [&] {
        return text != nullptr && std::ranges::count(known_words(slot), lowercase(*text)) > 0;
    };
    return std::visit<bool>(
        Overloaded{[&](const form::Flag&) { return value.boolean() != nullptr; },
                   [&](const form::Number&) { return value.number() != nullptr; },
                   [&](const form::Vector&) { return value.array() != nullptr; },
                   [&](const form::Color&) {
                       return value.number() != nullptr || value.array() != nullptr ||
                              (text != nullptr && text->starts_with('#'));
                   },
                   [&](const form::Text& form) { return text != nullptr && text->starts_with(form.prefix); },
                   [&](const form::Nothing&) { return value.is_null(); },
                   [&](const form::File&) { return text != nullptr; }, [&](const form::Word&) { return is_known(); },
                   [&](const form::Anything&) { return true; },
                   [&](const form::Record&) { return value.object() != nullptr; },
                   [&](const form::Typed&) { return value.object() != nullptr || is_known(); },
                   [&](const form::List&) { return value.array() != nullptr; },
                   [&](const form::Map&) { return value.object() != nullptr; },
                   [&](const form::Either& either) {
                       return std::ranges::any_of(either.forms, [&](const Slot& form) { return suits(value, form); });
                   }},
        slot.form);
}

// Such as "chekcer", which would otherwise be taken for the name of a missing file.
bool is_misspelt_word(const Json& text, const Slot& slot) {
    return text.string()->find_first_of("./") == std::string::npos &&
           !closest_word(*text.string(), known_words(slot)).empty() && !file_exists(file_named_by(text, "").path);
}

std::string shown(const Json& value) {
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
    return replace_all(std::string(slot.hint_for_file), "FILE", shown(value));
}

bool is_quoted_literal(const std::string& text) {
    char* end = nullptr;
    const bool is_number = std::isfinite(std::strtod(text.c_str(), &end)) && !text.empty() && *end == '\0';
    return is_number || text == "true" || text == "false";
}

// The other types that have this key. Describing them empties the struct, which an unknown key has spoilt anyway.
std::string sibling_hint(const form::Typed& typed, const std::string& key) {
    std::vector<std::string> owners;
    for (const form::Typed::Type& type : typed.types) {
        Fields fields;
        type.describe(fields);
        if (std::ranges::count(keys_of(fields), key) > 0) owners.push_back(in_quotes(type.name));
    }
    return owners.empty() ? "" : fmt::format("{} goes with \"type\": {}", in_quotes(key), join(owners, " or "));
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
    std::visit([&, this](const auto& form) { this->read(Site{value, slot, pointer}, form); }, slot.form);
}

void Reader::read(const Site& site, const form::Flag& flag) {
    if (site.value.boolean() == nullptr) return mismatch(site);
    flag.store(*site.value.boolean());
}

void Reader::read(const Site& site, const form::Number& number) {
    const double* value = site.value.number();
    const Range& range = number.range;
    if (value == nullptr || (number.whole && *value != std::floor(*value))) return mismatch(site);
    if (*value < range.min || *value > range.max || (range.above_min && *value == range.min))
        return mismatch(site, std::abs(*value) > Range::widest ? fmt::format("the limit is {:g}", Range::widest) : "");
    number.store(*value);
}

bool Reader::read_numbers(const Site& site, Range range, bool whole, std::vector<double>& numbers) {
    const Slot component{form::Number{range, whole, [&](double value) { numbers.push_back(value); }}};
    const Json::Array& items = *site.value.array();
    for (std::size_t i = 0; i < items.size(); ++i) read(items[i], component, child_pointer(site.pointer, i));
    return numbers.size() == items.size();
}

void Reader::read(const Site& site, const form::Vector& vector) {
    const Json::Array* items = site.value.array();
    if (items == nullptr || std::ssize(*items) < vector.fewest || std::ssize(*items) > vector.most)
        return mismatch(site);
    std::vector<double> numbers;
    if (read_numbers(site, vector.range, vector.whole, numbers)) vector.store(numbers);
}

void Reader::read(const Site& site, const form::Color& color) {
    const auto store = [&](glm::vec4 value) { color.store(value, value); };
    const auto reject_alpha = [&] {
        error(site, "this colour takes no alpha", R"(a material has "opacity" for that)");
    };
    if (site.value.number() != nullptr) {
        const form::Number grey{not_negative, false, [&](double value) { store({glm::vec3(float(value)), 1}); }};
        return read(site.value, {grey}, site.pointer);
    }
    if (const std::string* text = site.value.string()) {
        const std::optional<glm::vec4> written = parse_hex_color(*text);
        if (!written) return mismatch(site, color_hint);
        if (written->a != 1 && !color.alpha) return reject_alpha();
        return color.store(decode_color(*written, encoding_), *written);
    }
    const Json::Array* items = site.value.array();
    if (items == nullptr || items->size() < 3 || items->size() > 4) return mismatch(site, color_hint);
    std::vector<double> numbers;
    if (!read_numbers(site, not_negative, false, numbers)) return;
    numbers.resize(4, 1);
    if (numbers[3] != 1 && !color.alpha) return reject_alpha();
    if (numbers[3] > 1) return error(site, "alpha must be from 0 to 1");
    store({numbers[0], numbers[1], numbers[2], numbers[3]});
}

void Reader::read(const Site& site, const form::Text& text) {
    if (site.value.string() == nullptr) return mismatch(site);
    text.store(*site.value.string(), {site.value.origin(), site.pointer});
}

void Reader::read(const Site& site, const form::File& file) {
    const std::string* text = site.value.string();
    if (text == nullptr || (text->empty() && !file.is_folder) || text->find('\0') != std::string::npos)
        return mismatch(site);
    file.store((file.is_folder ? folders : files).emplace_back(file_named_by(site.value, site.pointer)));
}

void Reader::read(const Site& site, const form::Word& word) {
    if (!suits(site.value, site.slot)) return mismatch(site);
    word.store(std::ranges::find(word.words, lowercase(*site.value.string())) - word.words.begin());
}

void Reader::read(const Site& site, const form::Nothing&) {
    if (!site.value.is_null()) mismatch(site);
}

void Reader::read(const Site& site, const form::Anything& anything) {
    anything.store(site.value, {site.value.origin(), site.pointer});
}

void Reader::read(const Site& site, const form::Record& record) {
    Fields fields;
    record.describe(fields);
    if (site.value.object() == nullptr)
        return mismatch(site, looks_like_a_file(site.value) && std::ranges::count(keys_of(fields), "file") > 0
                                  ? fmt::format(R"(write {{"file": {}}})", shown(site.value))
                                  : "");
    for (const Json::Member* member : read_fields(site, fields, false))
        reject_key(site, *member, error_count_ < most_errors ? suggest(member->key, keys_of(fields)) : "");
}

void Reader::read(const Site& site, const form::Typed& typed) {
    const Json* name = site.value.object() != nullptr ? site.value.find("type") : &site.value;
    if (name == nullptr && !typed.first_is_default)
        return error(site, R"(missing key "type")", "choose from " + join(known_words(site.slot), ", "));
    const form::Typed::Type* type = typed.types.data();
    if (name != nullptr) {
        const std::string pointer = name == &site.value ? site.pointer : child_pointer(site.pointer, "type");
        const Site name_site{*name, site.slot, pointer};
        if (name->string() == nullptr) return mismatch(name_site, "choose from " + join(known_words(site.slot), ", "));
        type = find_type(typed, *name->string());
        if (type == nullptr)
            return error(name_site, fmt::format("unknown {} type {}", typed.title, shown(*name)),
                         file_hint(*name, site.slot).value_or(suggest(*name->string(), known_words(site.slot))));
    }
    Fields fields;
    type->describe(fields);
    if (typed.shared) typed.shared(fields);
    for (const Json::Member* member : read_fields(site, fields, true)) {
        if (error_count_ >= most_errors) break;
        std::vector<std::string> keys = keys_of(fields);
        keys.emplace_back("type");
        const std::string sibling = sibling_hint(typed, member->key);
        reject_key(site, *member, sibling.empty() ? suggest(member->key, keys) : sibling);
    }
}

void Reader::read(const Site& site, const form::List& list) {
    const Json::Array* items = site.value.array();
    if (items == nullptr) return mismatch(site, site.value.is_null() ? "" : "put it in [ ]");
    if (list.begin) list.begin();
    for (std::size_t i = 0; i < items->size() && error_count_ <= most_errors; ++i)
        read((*items)[i], list.append(), child_pointer(site.pointer, i));
}

void Reader::read(const Site& site, const form::Map& map) {
    if (site.value.object() == nullptr) return mismatch(site);
    for (const Json::Member& member : *site.value.object())
        read(member.value, map.insert(member.key), child_pointer(site.pointer, member.key));
}

void Reader::read(const Site& site, const form::Either& either) {
    for (const Slot& choice : either.forms)
        if (suits(site.value, choice) &&
            !(std::holds_alternative<form::File>(choice.form) && is_misspelt_word(site.value, site.slot)))
            return read(site.value, choice, site.pointer);
    const std::string* text = site.value.string();
    if (const std::optional<std::string> hint = file_hint(site.value, site.slot)) return mismatch(site, *hint);
    const bool takes_color = std::holds_alternative<form::Color>(either.forms[0].form);
    mismatch(site,
             takes_color && text != nullptr && closest_word(*text, known_words(site.slot)).empty() ? color_hint : "");
}

std::vector<const Json::Member*> Reader::read_fields(const Site& site, Fields& fields, bool is_typed) {
    const std::size_t errors_before = error_count_;
    for (SourceLocation* location : fields.locations) *location = {site.value.origin(), site.pointer};
    if (fields.digest != nullptr)
        *fields.digest = content_hash(to_compact_json(site.value) + std::to_string(int(encoding_)));

    std::vector<const Json::Member*> unknown;
    if (const Json::Object* members = site.value.object()) {
        for (const Json::Member& member : *members) {
            const auto field = std::ranges::find(fields.fields, member.key, &Field::key);
            if (field == fields.fields.end()) {
                if (!is_typed || member.key != "type") unknown.push_back(&member);
                continue;
            }
            if (field->is_fixed) fixed.push_back(child_pointer(site.pointer, member.key));
            read(member.value, field->slot, child_pointer(site.pointer, member.key));
            warn_of_missing_needs(site, *field, member.value);
        }
    }
    for (const Field& field : fields.fields)
        if (field.is_required && site.value.find(field.key) == nullptr && unknown.empty())
            error(site, "missing key " + in_quotes(field.key), "it takes " + expectation(field.slot));

    if (error_count_ > errors_before || !unknown.empty()) return unknown;
    for (const Fields::Rule& rule : fields.rules) {
        const std::string message = rule.broken();
        if (message.empty()) continue;
        const Json* value = site.value.find(rule.key);
        error({value != nullptr ? *value : site.value, site.slot, child_pointer(site.pointer, rule.key)}, message,
              std::string(rule.hint));
    }
    return unknown;
}

void Reader::warn_of_missing_needs(const Site& site, const Field& field, const Json& value) {
    if (field.needed_keys.empty() || value == field.slot.initial) return;
    const auto is_missing = [&](std::string_view key) { return site.value.find(key) == nullptr; };
    const auto missing = std::ranges::find_if(field.needed_keys, is_missing);
    if (missing == field.needed_keys.end() || warnings.size() >= limits::warnings) return;
    const SourceLocation location{value.origin(), child_pointer(site.pointer, field.key)};
    warnings.push_back(
        location.warning(fmt::format("{} needs {}, which is not set", in_quotes(field.key), in_quotes(*missing)),
                         fmt::format("set {} too", in_quotes(*missing))));
}

void Reader::reject_key(const Site& site, const Json::Member& member, std::string hint) {
    report([&] {
        return Diagnostic{member.value.origin().of_key(), child_pointer(site.pointer, member.key),
                          "unknown key " + in_quotes(member.key), std::move(hint)};
    });
}

void Reader::mismatch(const Site& site, std::string hint) {
    if (const std::string* text = site.value.string(); text != nullptr && hint.empty())
        hint = is_quoted_literal(*text) ? "remove the quotes" : suggest(*text, known_words(site.slot));
    error(site, fmt::format("expected {}, not {}", expectation(site.slot), shown(site.value)), std::move(hint));
}

void Reader::error(const Site& site, std::string message, std::string hint) {
    report([&] {
        return Diagnostic{site.value.origin().of_value(), site.pointer, std::move(message), std::move(hint)};
    });
}

// Finding a line costs a pass over the file, so errors past the last that is shown are not made.
void Reader::report(const std::function<Diagnostic()>& make) {
    if (error_count_++ < most_errors) errors.push_back(make());
}

}  // namespace tintype
