#pragma once

#include <glm/glm.hpp>

#include <array>
#include <bit>
#include <string>

// A surface as shaders/outputs/traced.glsl writes it for rays. The GLSL that packs it is generated from this list, and
// unpacked() reads by the same.
namespace tintype {

using PackedSurface = std::array<glm::uvec4, 4>;

enum class Packing { integer, real, direction, two_halves, four_halves, four_bytes };

struct PackedField {
    std::string_view name;
    Packing packing;
    int word = 0;
};

inline constexpr auto packed_fields = [] {
    using enum Packing;
    auto fields = std::to_array<PackedField>({
        {"drawable", integer},  // Its number. Where that is 0, the other fields are not read.
        {"depth", real},
        {"normal", direction},
        {"weight_roughness", two_halves},
        {"color_metallic", four_halves},
        {"specular", four_halves},  // For pbr, F0 and F90. For others, a colour and the shininess.
        // For pbr, transmission, iridescence with its thickness, and anisotropy. For others, ambient and a gain.
        {"more", four_halves},
        {"clearcoat", two_halves},
        {"relief", four_bytes},
        {"sheen", four_halves},
        {"clearcoat_normal", direction},
        {"anisotropy_direction", direction},
    });
    for (int word = 0; PackedField & field : fields) {
        field.word = word;
        word += field.packing == four_halves ? 2 : 1;
    }
    return fields;
}();

consteval PackedField packed_field(std::string_view name) {
    std::size_t index = 0;
    while (packed_fields.at(index).name != name) ++index;
    return packed_fields.at(index);
}

// Defines pack_surface_NAME() for each field.
std::string packed_surface_glsl();

// The shader writes only finite values that are not negative, so the exponent need only be rebased.
inline glm::vec2 unpack_halves(std::uint32_t bits) {
    return glm::vec2(std::bit_cast<float>((bits & 0x7FFF) << 13), std::bit_cast<float>((bits >> 16 & 0x7FFF) << 13)) *
           0x1p112F;
}

inline glm::vec3 unpack_direction(std::uint32_t bits) {
    glm::vec3 d(glm::unpackSnorm2x16(bits), 0);
    d.z = 1 - std::abs(d.x) - std::abs(d.y);
    if (d.z < 0) d = {std::copysign(1 - std::abs(d.y), d.x), std::copysign(1 - std::abs(d.x), d.y), d.z};
    return glm::normalize(d);
}

// A field's name as a template argument.
struct FieldName {
    consteval FieldName(const char* name) : packing(packed_field(name).packing), word(packed_field(name).word) {}

    Packing packing;
    int word;
};

template <FieldName Field>
auto unpacked(const PackedSurface& surface) {
    const auto word = [&](int index) { return surface[index / 4][index % 4]; };
    const std::uint32_t bits = word(Field.word);
    if constexpr (Field.packing == Packing::integer) return bits;
    if constexpr (Field.packing == Packing::real) return std::bit_cast<float>(bits);
    if constexpr (Field.packing == Packing::direction) return unpack_direction(bits);
    if constexpr (Field.packing == Packing::two_halves) return unpack_halves(bits);
    if constexpr (Field.packing == Packing::four_bytes) return glm::unpackUnorm4x8(bits);
    if constexpr (Field.packing == Packing::four_halves)
        return glm::vec4(unpack_halves(bits), unpack_halves(word(Field.word + 1)));
}

}  // namespace tintype
