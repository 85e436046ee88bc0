#pragma once

#include "gl/resources.hpp"
#include "scene/pipeline.hpp"

namespace tintype {

// The names under which a pipeline keeps the image and its depth. They lack the "@", so no scene can refer to them.
constexpr const char* image_target = "image";
constexpr const char* image_depth_target = "image depth";

// Where a pass draws.
struct PassLayout {
    std::vector<std::string> colors{};  // By location: a target's reference, `image_target`, or "" for none.
    std::string depth{};                // Without one, a pass that tests depth gets a depth buffer of its own.
    gl::TextureSpec spec{};             // That of its first target.
    std::vector<int> levels{0};
    std::vector<std::optional<int>> layers{0};  // A face counts as a layer. Without a value, gl_Layer chooses.

    bool draws_image() const { return !colors.empty() && colors[0] == image_target; }
    bool has_color() const { return !colors.empty() && !colors[0].empty(); }
    std::vector<std::optional<int>> layers_at(int level) const;  // A volume has fewer at each level.
    bool draws_a_cube() const {
        return spec.layout == gl::TextureType::cube || spec.layout == gl::TextureType::cube_array;
    }
};

// `writes_color` and `chooses_layer` are about its shaders. Throws bad input for targets that do not go together.
PassLayout lay_out(const UserPass& pass, const Pipeline& pipeline, glm::ivec2 image_size, bool writes_color,
                   bool chooses_layer);

// Null if it draws only the image, or nothing.
const UserTarget* first_target(const PassLayout& layout, const Pipeline& pipeline);

// Both throw bad input if there is none.
const UserTarget& find_target(const Pipeline& pipeline, const ResourceName& name);
const UserBuffer& find_buffer(const Pipeline& pipeline, const ResourceName& name);

}  // namespace tintype
