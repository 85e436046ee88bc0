#pragma once

#include "scene/shader_inputs.hpp"

#include <glm/vector_relational.hpp>

// A pass's `state` and `clear`.
namespace tintype {

struct DepthState {
    gl::Compare test = gl::Compare::less_equal;
    bool write = true;
    bool clamp = false;

    bool operator==(const DepthState&) const = default;
    void describe(Fields& f);
};

// What the scene leaves open depends on what the pass draws.
struct PassState {
    std::optional<DepthState> depth{};
    std::optional<gl::Stencil> stencil{};
    std::vector<gl::Blend> blend{};  // One for all outputs, or one for each.
    glm::vec4 blend_color{0};
    std::optional<gl::Cull> cull{};
    bool clockwise = false;
    glm::bvec4 color_mask{true};
    glm::dvec2 polygon_offset{0};
    bool wireframe = false;
    std::optional<double> line_width{};
    std::optional<int> clip_distances{};
    bool alpha_to_coverage = false;
    SourceLocation location{};

    bool is_default() const {
        return !depth && !stencil && blend.empty() && !cull && !clockwise && glm::all(color_mask) &&
               polygon_offset == glm::dvec2(0) && !wireframe && !line_width && !clip_distances && !alpha_to_coverage;
    }
    void describe(Fields& f);
};

Slot blend_slot(std::vector<gl::Blend>& target);

struct PassClear {
    // Whether each part is cleared. Without a value, that depends on what the pass draws.
    std::optional<bool> clears_color{};
    std::optional<bool> clears_depth{};
    std::optional<bool> clears_stencil{};
    std::vector<glm::dvec4> colors{};  // One for all outputs, or one for each. Without any, see the field's text.
    double depth = 1;
    int stencil = 0;
    std::vector<ResourceName> buffers{};

    void describe(Fields& f);
};

// Accepts true, false, a colour or an object.
Slot clear_slot(PassClear& target);

}  // namespace tintype
