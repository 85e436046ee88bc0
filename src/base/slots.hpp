#pragma once

#include "base/fields.hpp"

#include <map>

// Slots for the common types of member. A member's current value is its default, and an optional member has none.
namespace tintype::slot {

Slot flag(bool& target);
Slot flag(std::optional<bool>& target);
Slot number(double& target, Range range = {});
Slot number(std::optional<double>& target, Range range = {});
Slot integer(int& target, Range range);
Slot integer(std::optional<int>& target, Range range);
Slot vector(glm::dvec2& target, Range range = {});
Slot vector(glm::dvec3& target, Range range = {});
Slot vector(std::optional<glm::dvec3>& target, Range range = {});
Slot vector(glm::ivec2& target, Range range);
Slot vector(glm::ivec3& target, Range range);
Slot vector(glm::ivec4& target, Range range);
Slot vector(std::optional<glm::ivec4>& target, Range range);
Slot number_or_vector(glm::dvec2& target, Range range = {});  // A single number sets all components.
Slot number_or_vector(glm::dvec3& target, Range range = {});
Slot color(glm::vec3& target);
Slot color(std::optional<glm::vec3>& target);
Slot color(glm::vec3& linear, glm::vec3& written);
Slot color(WrittenColor& target);
Slot color(std::optional<WrittenColor>& target);
Slot color_with_alpha(glm::vec4& target);
Slot text(std::string& target);
Slot file(FileRef& target);
Slot either(std::vector<Slot> forms, Json default_value = {});
Slot one_or_list(const Slot& item);  // `item` stores each value that it is given.

template <class Enum>
Slot word(Enum& target, std::vector<std::string_view> words) {
    Json default_value = std::size_t(target) < words.size() ? Json(words[std::size_t(target)]) : Json();
    return {form::Word{std::move(words), [&target](std::size_t i) { target = Enum(i); }}, std::move(default_value)};
}

template <class Enum>
Slot word(std::optional<Enum>& target, std::vector<std::string_view> words) {
    return {form::Word{std::move(words), [&target](std::size_t i) { target = Enum(i); }}};
}

template <class T>
Slot record(std::string_view title, T& target) {
    return {form::Record{title, [&target](Fields& fields) { target.describe(fields); }}};
}

template <class T>
Slot record(std::string_view title, std::optional<T>& target) {
    return {form::Record{title, [&target](Fields& fields) { target.emplace().describe(fields); }}};
}

// `true` for a record with its defaults, `false` for none, or the record.
template <class T>
Slot flag_or_record(std::string_view title, std::optional<T>& target) {
    const form::Flag flag{[&target](bool on) { target = on ? std::optional(T{}) : std::nullopt; }};
    return either({{flag}, record(title, target)}, false);
}

// Lists the types of a variant whose alternatives each have a `type_name` and a `doc`. `get` returns the variant to
// fill.
template <class... Types>
std::vector<form::Typed::Type> types_in(const std::variant<Types...>*, const auto& get) {
    return {
        {Types::type_name, Types::doc, [get](Fields& fields) { get().template emplace<Types>().describe(fields); }}...};
}

// A slot for a struct that has a variant named `type`, and fields that all types share. `get` returns the struct,
// constructing it if necessary.
template <class Get>
Slot typed_from(std::string_view title, bool first_is_default, Get get) {
    const decltype(get().type)* variant = nullptr;
    return {form::Typed{title,
                        types_in(
                            variant, [get]() -> auto& { return get().type; }),
                        first_is_default, [get](Fields& fields) { get().describe(fields); }}};
}

template <class T>
Slot typed(std::string_view title, T& target, bool first_is_default = false) {
    return typed_from(title, first_is_default, [&target]() -> T& { return target; });
}

template <class T>
Slot typed(std::string_view title, std::optional<T>& target, bool first_is_default = false) {
    return typed_from(title, first_is_default, [&target]() -> T& { return target ? *target : target.emplace(T{}); });
}

template <class T>
Slot typed(std::string_view title, std::shared_ptr<T>& target, bool first_is_default = false) {
    return typed_from(title, first_is_default,
                      [&target]() -> T& { return *(target ? target : target = std::make_shared<T>()); });
}

template <class T, class MakeSlot>
Slot list(std::vector<T>& target, MakeSlot make_slot) {
    return {form::List{[&target, make_slot] { return make_slot(target.emplace_back()); }}};
}

template <class T>
Slot records(const char* title, std::vector<T>& target) {
    return list(target, [title](T& item) { return record(title, item); });
}

template <class T, class MakeSlot>
Slot map(std::map<std::string, T>& target, MakeSlot make_slot) {
    return {form::Map{[&target, make_slot](const std::string& key) { return make_slot(target[key]); }}};
}

}  // namespace tintype::slot
