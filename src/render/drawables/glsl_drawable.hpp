#pragma once

#include "render/core/drawable.hpp"
#include "render/user_shaders/shader_resources.hpp"

namespace tintype {

// Makes drawables for `glsl` materials, compiling each material once. They are always drawn forward, and every pass
// runs the user's program with its own matrices.
class GlslDrawableFactory {
public:
    std::unique_ptr<Drawable> drawable(const SceneSnapshot& snapshot, const MeshInstance& instance, int number,
                                       const ShaderResources& resources);

    struct Compiled;

private:
    std::map<const Material*, std::shared_ptr<Compiled>> compiled_;
};

}  // namespace tintype
