#pragma once

#include "image/raster.hpp"
#include "world/model/model.hpp"

// Blends the layers of a multi-property, by chapter 5 of the 3MF materials extension.
namespace tintype::three_mf {

struct LayerImage {
    ImageTexture texture;
    glm::bvec2 is_clear_outside;  // The tile style "none", along u and v.
    mutable Image8 pixels{};      // Decoded only if it is blended.
};

// One property of one triangle.
struct Layer {
    const LayerImage* image = nullptr;
    std::array<glm::vec4, 3> corners{};  // Their sRGB colours, or with an image their texture coordinates.
    bool is_material = false;
    bool multiplies = false;

    bool is_constant() const { return image == nullptr && corners[0] == corners[1] && corners[0] == corners[2]; }
};

using LayerStack = std::vector<Layer>;

// The linear colour at a point of the triangle, which is given by the weights of the corners.
glm::vec3 blend_layers(const LayerStack& layers, glm::vec3 weights);

// For a stack that is constant but for one image: a material that takes that image's coordinates.
MaterialPtr flatten_layers(const LayerStack& layers, const std::string& name);

// For any stacks: a material whose texture has a cell for each. It sets three coordinates for each stack.
MaterialPtr bake_layers(const std::vector<LayerStack>& stacks, const std::string& name, std::vector<glm::vec2>& uvs);

}  // namespace tintype::three_mf
