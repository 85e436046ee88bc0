#pragma once

#include "render/view.hpp"
#include "render/workshop.hpp"

namespace tintype {

// What a pass wants of surfaces. Each has a file in shaders/outputs.
enum class Output { color, next_layer, data };

struct Pass {
    Output output;
    const View& view;
    const gl::Target& target;
    gl::Depth depth;
    Recipes recipes{};
    gl::Blend blend = gl::Blend::none;
    std::optional<gl::Cull> cull{};  // In place of the material's own choice.
};

// A part with its material, ready for any pass. Passes never ask what type the material is.
class Drawable {
public:
    explicit Drawable(const Part& drawn) : part(drawn), bounds(drawn.bounds) {}
    Drawable(const Drawable&) = delete;
    Drawable& operator=(const Drawable&) = delete;
    virtual ~Drawable() = default;

    virtual void draw(Workshop& workshop, const Pass& pass) const = 0;

    const Part& part;
    Bounds bounds;  // Of all that it draws.
    bool blended = false;
};

using Drawables = std::vector<const Drawable*>;

}  // namespace tintype
