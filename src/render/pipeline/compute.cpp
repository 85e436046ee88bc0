#include "render/pipeline/compute.hpp"

#include "render/pipeline/user_inputs.hpp"
#include "render/pipeline/user_program.hpp"

#include <algorithm>
#include <deque>

namespace tintype {
namespace {

gl::Format declared_format(const std::string& text, const std::string& image, const SourceLocation& location) {
    const std::map<std::string, gl::Format> formats{{"rgba32f", gl::Format::rgba32f},
                                                    {"rgba16f", gl::Format::rgba16f},
                                                    {"rgba8", gl::Format::rgba8},
                                                    {"rgba16", gl::Format::rgba16},
                                                    {"r32f", gl::Format::r32f}};
    for (const gl::Declaration& declaration : gl::find_declarations(text)) {
        if (declaration.name != image) continue;
        for (const auto& [name, format] : formats)
            if (gl::has_word(declaration.layout, name)) return format;
        if (!declaration.has("writeonly"))
            throw bad_input(location.error("the image's format must be rgba32f, rgba16f, rgba16, rgba8 or r32f"));
    }
    return gl::Format::rgba32f;
}

class ComputeStep {
public:
    ComputeStep(const std::string& name, const Compute& compute, const ShaderResources& resources,
                ComputeOutputs& outputs)
        : compute_(compute), gpu_(resources.gpu),
          program_({{gl::Stage::compute, load_source(compute.shader, compute.inputs, resources.files)}}, compute.inputs,
                   resources.gpu.device()),
          inputs_(compute.inputs, program_.text(), compute.inputs.color_space, resources),
          size_(compute.count > 0 ? glm::ivec2(compute.count, 1) : compute.size) {
        const gl::Program& written = program_.as_written();
        const SourceLocation& location = compute.inputs.location;
        if (compute.count > 0) {
            if (written.storage_blocks.size() != 1)
                throw bad_input(location.error(R"(with "count", the shader must write one storage block)"));
            const gl::Buffer buffer = gl::Buffer::of(std::vector<float>(std::size_t(compute.count) * compute.floats));
            own_.set_value(written.storage_blocks[0].name, buffer);
            outputs.buffers["@compute:" + name] = {buffer, std::min(compute.floats, 4), 4 * compute.floats};
            return;
        }
        const auto is_image = [](const gl::Variable& uniform) {
            return uniform.kind == gl::Variable::Kind::image && uniform.layout == gl::TextureType::texture_2d;
        };
        if (std::ranges::count_if(written.uniforms, is_image) != 1)
            throw bad_input(location.error(R"(with "size", the shader must write one image2D)"));
        const std::string& image = std::ranges::find_if(written.uniforms, is_image)->name;
        image_ = gl::Texture({.size = size_, .format = declared_format(program_.text(), image, location)});
        image_.clear();
        own_.set(image, image_, {});
        outputs.textures["@compute:" + name] = image_;
        if (const gl::Variable* sampler = inputs_.lone_unassigned_sampler(written))
            own_.set(sampler->name, last_step_ = gl::Texture(image_.spec()), bilinear_clamp);
    }

    void run(const SceneSnapshot& snapshot, double time) {
        if (last_step_) last_step_.copy_from(image_);
        const gl::Program& program = program_.finished();
        const gl::Bindings fed =
            inputs_.feed(program, {.snapshot = snapshot, .resolution = size_, .time = time}, {&own_});
        const glm::ivec3 groups = (glm::ivec3(size_, 1) + program.work_group - 1) / program.work_group;
        if (groups.x > 65535)
            throw bad_input(
                compute_.inputs.location.error("it needs more than 65535 work groups", "raise local_size_x"));
        gpu_.device().dispatch(program, {&fed, &own_}, groups);
    }

private:
    const Compute& compute_;
    RenderContext& gpu_;
    UserProgram program_;
    UserInputs inputs_;
    glm::ivec2 size_;
    gl::Bindings own_;
    gl::Texture image_;
    gl::Texture last_step_;
};

}  // namespace

void run_compute_shaders(const SceneSnapshot& snapshot, const ShaderResources& resources, ComputeOutputs& outputs) {
    const Scene& scene = *snapshot.scene;
    std::deque<ComputeStep> steps;
    for (const auto& [name, compute] : scene.compute) steps.emplace_back(name, compute, resources, outputs);
    const int last = resources.gpu.device().is_dry_run ? 0 : scene.frame_at(snapshot.time);
    for (int frame = 0; frame <= last && !steps.empty(); ++frame) {
        for (ComputeStep& step : steps) step.run(snapshot, frame / scene.fps);
        resources.gpu.check_loops();
        resources.gpu.keep_alive();
    }
}

}  // namespace tintype
