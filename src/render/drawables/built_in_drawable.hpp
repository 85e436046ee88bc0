#pragma once

#include "render/geometry/variants.hpp"
#include "render/materials/material_shader.hpp"

namespace tintype {

// What all drawables of one mesh instance share.
struct InstanceSetup {
    const SceneSnapshot& snapshot;
    MeshInstance instance;
    int number;  // See Drawable::number.
    const ViewGlobals& globals;
    ShaderOptions lightmaps{};
    OptionalTexture object_lightmap{};
    std::size_t drawable_number = 0;  // The next one's index in the RenderScene, plus 1.
};

// Draws with the built-in shaders: shaders/geometry/surface.vert, optional tessellation and geometry stages, and
// shaders/materials/surface.frag with the material's file and the pass's output file.
class BuiltInDrawable : public Drawable {
public:
    BuiltInDrawable(const InstanceSetup& setup, std::shared_ptr<const MaterialShader> shader, GeometryVariant variant);

    void draw(RenderContext& gpu, const Pass& pass) const override;
    void check(RenderContext& gpu, const Pass& pass) const override;

private:
    void add_projection();
    const UserInputs& hook_inputs() const { return object_inputs_ ? *object_inputs_ : shader_->hooks->inputs; }
    ShaderOptionList options_for(const Pass& pass, const ShaderOptions& output) const;
    bool can_cull_triangles(RenderContext& gpu, const Pass& pass) const;
    const gl::Program& program_for(RenderContext& gpu, Output output, const ShaderOptionList& all_options) const;

    const SceneSnapshot& snapshot_;
    std::shared_ptr<const MaterialShader> shader_;
    std::optional<UserInputs> object_inputs_;  // For the hooks, if the object has uniforms of its own.
    GeometryVariant variant_;
    StageFiles files_;
    ShaderOptions options_;
    glm::dmat4 to_render_{1};
    bool draws_mesh_as_it_is_ = false;  // Once, and with no shader that moves its vertices.
};

}  // namespace tintype
