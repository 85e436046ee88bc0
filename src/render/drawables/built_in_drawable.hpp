#pragma once

#include "render/geometry/variants.hpp"
#include "render/materials/material_shader.hpp"

namespace tintype {

// What the drawables of one part share.
struct InstanceSetup {
    const SceneSnapshot& snapshot;
    MeshInstance instance;
    int number;  // It stands for the part in data passes.
    const ViewGlobals& globals;
    ShaderOptions lightmaps{};
};

// A part drawn through the shader contract: vertex, tessellation, geometry, surface, and then the pass's output.
class BuiltInDrawable : public Drawable {
public:
    BuiltInDrawable(const InstanceSetup& setup, std::shared_ptr<const MaterialShader> shader, GeometryVariant variant);

    void draw(RenderContext& gpu, const Pass& pass) const override;

private:
    void add_projection();

    const SceneSnapshot& snapshot_;
    std::shared_ptr<const MaterialShader> shader_;
    GeometryVariant variant_;
    StageFiles files_;
    ShaderOptions options_;
};

}  // namespace tintype
