#include "scene/format/form_text.hpp"

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

std::string one_of(std::vector<std::string> choices) {
    if (choices.size() == 1) return choices[0];
    const std::string last = std::move(choices.back());
    choices.pop_back();
    return join(choices, ", ") + " or " + last;
}

std::string titled(std::string_view title, bool links) {
    if (links) return fmt::format("[{}](#{})", title, replace_all(lowercase(title), " ", "-"));
    return fmt::format("an object ({})", title);
}

// " from 0 to 1", or "".
std::string range_text(Range range) {
    const bool has_min = range.min > -Range::max_magnitude;
    const bool has_max = range.max < Range::max_magnitude;
    if (range.min == range.max) return fmt::format(" equal to {}", range.min);
    if (has_min && has_max && !range.exclusive_min) return fmt::format(" from {} to {}", range.min, range.max);
    std::string text;
    if (has_min)
        text = range.exclusive_min ? fmt::format(" above {}", range.min) : fmt::format(" of {} or more", range.min);
    if (has_max) text += fmt::format("{} up to {}", has_min ? " and" : "", range.max);
    return text;
}

}  // namespace

std::string expected_value_text(const Slot& slot, bool links) {
    return std::visit(
        Overloaded{[](const form::Flag&) -> std::string { return "true or false"; },
                   [](const form::Number& number) {
                       return (number.is_integer ? "a whole number" : "a number") + range_text(number.range);
                   },
                   [](const form::Vector& vector) {
                       const std::string count = vector.min_size == vector.max_size
                                                     ? fmt::format("{}", vector.max_size)
                                                     : fmt::format("{} to {}", vector.min_size, vector.max_size);
                       return count + (vector.is_integer ? " whole numbers" : " numbers") + range_text(vector.range);
                   },
                   [](const form::Color& color) -> std::string {
                       return color.alpha ? "a colour, alpha optional" : "a colour";
                   },
                   [](const form::Text& text) {
                       return text.prefix.empty() ? "a string"
                                                  : fmt::format("a string that starts with {}", text.prefix);
                   },
                   [](const form::Nothing&) -> std::string { return "null"; },
                   [](const form::File&) -> std::string { return "a path"; },
                   [&](const form::Word& word) {
                       const auto marked = [&](auto text) {
                           return links ? fmt::format("`{}`", text) : in_quotes(text);
                       };
                       return one_of(vector_of(word.words, marked));
                   },
                   [](const form::Anything& anything) { return std::string(anything.summary); },
                   [&](const form::Record& record) { return titled(record.title, links); },
                   [&](const form::Typed& typed) {
                       return links ? titled(typed.title, true)
                                    : fmt::format("a type of {}, as a name or an object", typed.title);
                   },
                   [&](const form::List& list) -> std::string {
                       if (!links) return "an array";
                       if (list.begin) list.begin();
                       return "array: " + expected_value_text(list.append(), true);
                   },
                   [&](const form::Map& map) -> std::string {
                       return links ? "name → " + expected_value_text(map.insert(""), true) : "an object";
                   },
                   [&](const form::Either& either) {
                       const auto text_of = [&](const Slot& choice) { return expected_value_text(choice, links); };
                       return join(vector_of(either.forms, text_of), ", or ");
                   }},
        slot.form);
}

}  // namespace tintype
