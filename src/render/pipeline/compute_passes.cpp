#include "render/pipeline/compute_passes.hpp"

#include "render/pipeline/pass_checks.hpp"
#include "render/user_shaders/user_program.hpp"

#include <algorithm>

namespace tintype {

Pipeline with_compute_passes(const Scene& scene, const ShaderResources& resources) {
    Pipeline pipeline{scene.pipeline.targets, scene.pipeline.buffers};
    for (const auto& [name, compute] : scene.compute) {
        const SourceLocation& location = compute.inputs.location;
        const ResourceName result{"compute:" + name, location};
        UserPass& pass = pipeline.passes.emplace_back();
        pass.name = result.name;
        pass.stage(glsl::Stage::compute) = compute.shader;
        pass.inputs = compute.inputs;
        pass.invocations = compute.count > 0 ? glm::ivec3(compute.count, 1, 1) : glm::ivec3(compute.size, 1);
        pass.is_frozen = true;

        const UserProgram program(pass, resources, {});
        const gl::Program& written = program.as_written();
        if (compute.count > 0) {
            if (written.storage_blocks.size() != 1)
                location.fail(R"(with "count", the shader must write one storage block)");
            pipeline.buffers[result.name] = {
                .bytes = 4 * compute.count * compute.floats, .floats_per_vertex = compute.floats, .location = location};
            pass.inputs.buffers[program.interface()->keys_of_block(written.storage_blocks[0].name)[0]] = result;
            continue;
        }
        const auto is_image = [](const gl::Variable& uniform) {
            return uniform.kind == gl::Variable::Kind::image && uniform.layout == gl::TextureType::texture_2d;
        };
        if (std::ranges::count_if(written.uniforms, is_image) != 1)
            location.fail(R"(with "size", the shader must write one image2D)");
        const std::string& image = std::ranges::find_if(written.uniforms, is_image)->name;
        pipeline.targets[result.name] = {.size = compute.size,
                                         .format =
                                             declared_format(*program.interface(), image).value_or(gl::Format::rgba32f),
                                         .location = location};
        pass.images[image] = {result};
        pass.inputs.default_texture = Texture{.type = TextureReference{result.reference()}, .location = location};
    }
    pipeline.passes.insert(pipeline.passes.end(), scene.pipeline.passes.begin(), scene.pipeline.passes.end());
    return pipeline;
}

}  // namespace tintype
