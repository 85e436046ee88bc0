#include "base/slots.hpp"

namespace tintype::slot {
namespace {

template <class Vector>
Json numbers_of(const Vector& vector) {
    return json_array(std::span(&vector[0], Vector::length()));
}

template <class Vector, class Target>
Slot vector_slot(Target& target, Range range, Json default_value) {
    using Component = typename Vector::value_type;
    const auto store = [&target](std::span<const double> numbers) {
        Vector value{};
        for (int i = 0; i < Vector::length(); ++i) value[i] = Component(numbers[i]);
        target = value;
    };
    return {form::Vector{Vector::length(), Vector::length(), range, std::is_integral_v<Component>, store},
            std::move(default_value)};
}

template <class Vector>
Slot number_or_vector_slot(Vector& target, Range range) {
    const form::Number one{range, false, [&target](double value) { target = Vector(value); }};
    return either({{one}, vector_slot<Vector>(target, range, {})},
                  target == Vector(target.x) ? Json(target.x) : numbers_of(target));
}

Json shown_color(glm::vec3 color) {
    const glm::dvec3 rounded = glm::round(glm::dvec3(color) * 1e4) / 1e4;  // Hides float rounding error.
    return color == glm::vec3(color.r) ? Json(rounded.r) : numbers_of(rounded);
}

}  // namespace

Slot flag(bool& target) {
    return {form::Flag{[&target](bool value) { target = value; }}, target};
}

Slot flag(std::optional<bool>& target) {
    return {form::Flag{[&target](bool value) { target = value; }}};
}

Slot number(double& target, Range range) {
    return {form::Number{range, false, [&target](double value) { target = value; }}, target};
}

Slot number(std::optional<double>& target, Range range) {
    return {form::Number{range, false, [&target](double value) { target = value; }}};
}

Slot integer(int& target, Range range) {
    return {form::Number{range, true, [&target](double value) { target = int(value); }}, target};
}

Slot integer(std::optional<int>& target, Range range) {
    return {form::Number{range, true, [&target](double value) { target = int(value); }}};
}

Slot vector(glm::dvec2& target, Range range) {
    return vector_slot<glm::dvec2>(target, range, numbers_of(target));
}
Slot vector(glm::dvec3& target, Range range) {
    return vector_slot<glm::dvec3>(target, range, numbers_of(target));
}
Slot vector(std::optional<glm::dvec3>& target, Range range) {
    return vector_slot<glm::dvec3>(target, range, {});
}
Slot vector(glm::ivec2& target, Range range) {
    return vector_slot<glm::ivec2>(target, range, numbers_of(target));
}
Slot vector(glm::ivec3& target, Range range) {
    return vector_slot<glm::ivec3>(target, range, numbers_of(target));
}
Slot vector(glm::ivec4& target, Range range) {
    return vector_slot<glm::ivec4>(target, range, numbers_of(target));
}
Slot vector(std::optional<glm::ivec4>& target, Range range) {
    return vector_slot<glm::ivec4>(target, range, {});
}

Slot number_or_vector(glm::dvec2& target, Range range) {
    return number_or_vector_slot(target, range);
}
Slot number_or_vector(glm::dvec3& target, Range range) {
    return number_or_vector_slot(target, range);
}

Slot color(glm::vec3& target) {
    return {form::Color{false, [&target](glm::vec4 value, glm::vec4) { target = value; }}, shown_color(target)};
}

Slot color(std::optional<glm::vec3>& target) {
    return {form::Color{false, [&target](glm::vec4 value, glm::vec4) { target = value; }},
            target ? shown_color(*target) : Json()};
}

Slot color(glm::vec3& linear, glm::vec3& written) {
    const auto store = [&linear, &written](glm::vec4 decoded, glm::vec4 typed) {
        linear = decoded;
        written = typed;
    };
    return {form::Color{false, store}, shown_color(linear)};
}

Slot color(WrittenColor& target) {
    return color(target.linear, target.written);
}

Slot color(std::optional<WrittenColor>& target) {
    return {form::Color{false, [&target](glm::vec4 linear, glm::vec4 written) {
                            target = WrittenColor{linear, written};
                        }}};
}

Slot color_with_alpha(glm::vec4& target) {
    return {form::Color{true, [&target](glm::vec4 value, glm::vec4) { target = value; }}, shown_color(target)};
}

Slot text(std::string& target) {
    return {form::Text{[&target](const std::string& value, const SourceLocation&) { target = value; }}};
}

Slot file(FileRef& target) {
    return {form::File{[&target](FileRef value) { target = std::move(value); }}};
}

Slot either(std::vector<Slot> forms, Json default_value) {
    return {form::Either{std::move(forms)}, std::move(default_value)};
}

Slot one_or_list(const Slot& item) {
    return either({item, {form::List{[item] { return item; }}}});
}

}  // namespace tintype::slot
