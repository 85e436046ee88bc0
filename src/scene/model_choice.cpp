#include "scene/model_choice.hpp"

#include "base/slots.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

Slot ModelChoice::slot(bool takes_flag) {
    std::vector<Slot> forms{{form::Text{[this](const std::string& name, const SourceLocation&) { which = name; }}},
                            {form::Number{{.min = 0, .max = 1e9}, true, [this](double index) { which = int(index); }}}};
    if (takes_flag) forms.push_back({form::Flag{[this](bool on) { which = on; }}});
    return slot::either(std::move(forms));
}

std::optional<std::size_t> ModelChoice::resolve_index(const std::vector<std::string>& names,
                                                      std::optional<std::size_t> fallback,
                                                      std::string_view noun) const {
    if (const bool* on = std::get_if<bool>(&which)) return *on && fallback < names.size() ? fallback : std::nullopt;
    const std::string* name = std::get_if<std::string>(&which);
    const std::size_t index = name != nullptr ? std::ranges::find(names, *name) - names.begin() : std::get<int>(which);
    if (index < names.size()) return index;
    location.fail(
        fmt::format("the model has no {} {}", noun, name != nullptr ? in_quotes(*name) : std::to_string(index)),
        name != nullptr && !names.empty() ? suggest(*name, names) : "it has " + counted(std::ssize(names), noun));
}

}  // namespace tintype
