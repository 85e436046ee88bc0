#pragma once

#include "render/core/drawable.hpp"
#include "render/pipeline/shader_resources.hpp"

namespace tintype {

// Parts drawn with a user's whole program: forward only, and run again with each pass's matrices.
class GlslDrawableFactory {
public:
    std::unique_ptr<Drawable> drawable(const SceneSnapshot& snapshot, const MeshInstance& instance, int number,
                                       const ShaderResources& resources);

    struct Compiled;

private:
    std::map<const Material*, std::shared_ptr<Compiled>> compiled_;
};

}  // namespace tintype
