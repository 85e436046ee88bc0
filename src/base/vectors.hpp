#pragma once

#include <functional>
#include <vector>

namespace tintype {

// What `make` gives for each item, in order. It may be a pointer to a member. C++23 has std::ranges::to for this.
template <class Items, class Make>
auto vector_of(Items&& items, const Make& make) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<const Make&, decltype(*std::begin(items))>>> made;
    if constexpr (requires { std::size(items); }) made.reserve(std::size(items));
    for (auto&& item : items) made.push_back(std::invoke(make, item));
    return made;
}

auto keys_of(const auto& map) {
    return vector_of(map, [](const auto& entry) { return entry.first; });
}

}  // namespace tintype
