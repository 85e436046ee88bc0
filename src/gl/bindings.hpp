#pragma once

#include "base/draw_state.hpp"
#include "base/sampler.hpp"
#include "gl/resources.hpp"

#include <glm/glm.hpp>

#include <map>
#include <optional>
#include <string>
#include <variant>

namespace tintype::gl {

struct BoundTexture {
    Texture texture{};  // Without one, a shader reads (0, 0, 0, 1).
    Sampler sampler{};
    std::optional<Compare> compare{};  // For shadow samplers.
    int level = 0;                     // These two are for images.
    std::optional<int> layer{};
};

// Values for a program's uniforms and blocks, by name. Values that the program does not use are ignored.
class Bindings {
public:
    using Numbers = std::vector<double>;  // Converted to the uniform's own type; matrices are column-major.
    using Value =
        std::variant<Numbers, std::vector<BoundTexture>, Buffer, std::string>;  // A string names a subroutine.

    // A number, a GLM vector or matrix, or a std::vector of those.
    template <class Numeric>
    Bindings& set(std::string name, const Numeric& value) {
        Numbers numbers;
        flatten(value, numbers);
        return set_value(std::move(name), std::move(numbers));
    }

    Bindings& set(std::string name, Texture texture, const Sampler& sampler) {
        return set_value(std::move(name), std::vector{BoundTexture{std::move(texture), sampler}});
    }

    Bindings& set_value(std::string name, Value value) {
        values_.insert_or_assign(std::move(name), std::move(value));
        return *this;
    }

    const Value* find(const std::string& name) const {
        const auto found = values_.find(name);
        return found == values_.end() ? nullptr : &found->second;
    }

    const std::map<std::string, Value>& values() const { return values_; }

private:
    template <class Numeric>
    static void flatten(const Numeric& value, Numbers& numbers) {
        if constexpr (std::is_arithmetic_v<Numeric>)
            numbers.push_back(double(value));
        else if constexpr (requires { Numeric::length(); })
            for (int i = 0; i < Numeric::length(); ++i) flatten(value[i], numbers);
        else
            for (const auto& item : value) flatten(item, numbers);
    }

    std::map<std::string, Value> values_;
};

}  // namespace tintype::gl
