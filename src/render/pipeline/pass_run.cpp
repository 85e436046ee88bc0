#include "render/pipeline/pass_run.hpp"

#include "render/pipeline/inspected_run.hpp"
#include "render/pipeline/material_draw.hpp"
#include "render/pipeline/pass_attachments.hpp"
#include "render/pipeline/pass_calls.hpp"
#include "render/pipeline/pipeline_resources.hpp"

namespace tintype {
namespace {

// One repeat of a pass, at one mip level.
class PassRun {
public:
    PassRun(PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame, int repeat, int level)
        : state_(state), compiled_(compiled), pass_(compiled.settings_in(*frame.snapshot->scene)), frame_(frame),
          repeat_(repeat), level_(level),
          writes_(state.gpu(), state.outputs, compiled.access.inputs, compiled.is_top_down()) {}

    void run() {
        for (const ResourceName& name : pass_.clear.buffers)
            state_.outputs.buffers[name.reference()] =
                make_buffer(state_.plan.pipeline.buffers.at(name.name), state_.resources.files);
        if (compiled_.program) {
            calls_.emplace(state_, compiled_, frame_, given_);
            bind_stores();
        }
        pass_.is_compute() ? dispatch() : draw();
        writes_.commit();
        state_.gpu().keep_alive();
    }

private:
    // What the program writes other than its outputs.
    void bind_stores() {
        std::map<std::string, std::vector<gl::BoundTexture>> images;
        for (const auto& [uniform, element, binding, is_written] : compiled_.images) {
            const std::string name = binding.target.reference();
            const gl::Texture texture =
                is_written ? writes_.texture(name, binding.level.has_value(), false)
                           : state_.outputs.textures.at(name).get(compiled_.is_top_down(), binding.level > 0);
            images[uniform.name].resize(uniform.count);
            images[uniform.name][element] = {
                .texture = texture, .level = binding.level.value_or(0), .layer = binding.layer};
            if (is_written && pass_.is_compute() && pass_.clear.clears_color.value_or(false))
                state_.gpu().device().clear(
                    {.colors = {texture}, .layer = binding.layer, .level = binding.level.value_or(0)},
                    {.color = pass_.clear.colors.empty() ? glm::dvec4(0) : pass_.clear.colors[0]});
        }
        for (auto& [name, elements] : images) given_.set_value(name, std::move(elements));
        const UserProgram& program = *compiled_.program;
        for (const gl::Block& block : program.as_written().storage_blocks)
            if (const ResourceName* name = calls_->inputs().buffer_of(block.name);
                name != nullptr && compiled_.access.inputs.contains(name->reference()) &&
                compiled_.access.stores.contains(name->reference()) &&
                program.interface()->access_to_block(block.name).writes)
                given_.set_value(block.name, writes_.buffer(*name));
        for (const auto& [buffer, stride] : compiled_.capture.destinations)
            capture_.destinations.push_back({writes_.buffer(buffer), stride});
    }

    void draw() {
        PassAttachments attachments(state_, compiled_, pass_);
        gl::Target target = attachments.attach(level_, writes_);
        for (const std::optional<int>& layer : compiled_.layout.layers_at(level_)) {
            target.layer = layer;
            const InspectedRun inspected(state_, compiled_, frame_, {repeat_, level_, layer.value_or(0)});
            attachments.clear(target);
            if (calls_)
                calls_->for_each_draw(target, repeat_, capture_.destinations.empty() ? nullptr : &capture_,
                                      [](const UserDraw& user, const auto&... call) { user.submit(call...); });
            else
                draw_materials(state_, compiled_, frame_, target, repeat_);
            inspected.end();
        }
        if (calls_) calls_->check_capture(capture_.wanted);
    }

    void dispatch() {
        const InspectedRun inspected(state_, compiled_, frame_, {repeat_, level_, 0});
        const auto [groups, built_ins, fed] = calls_->dispatch(repeat_);
        const gl::Program& program = compiled_.program->finished();
        const UserCall call{.size = groups * program.work_group};
        const auto with_probes = [&]() -> const ProbedProgram& { return compiled_.program->probed(); };
        Inspector* inspector = state_.shaders().inspector;
        gl::Device& device = state_.gpu().device();
        if (const ProbedProgram* probed = inspector != nullptr ? inspector->take(call, with_probes) : nullptr) {
            const gl::Bindings more = calls_->inputs().feed_probes(*probed->program, built_ins, {&given_, &fed});
            inspector->dispatch(device, {&given_, &fed, &more}, groups, *probed, call);
        } else {
            device.dispatch(program, {&given_, &fed}, groups);
        }
        inspected.end();
    }

    PipelineState& state_;
    const CompiledPass& compiled_;
    const UserPass& pass_;
    const PipelineFrame& frame_;
    int repeat_;
    int level_;
    PassWrites writes_;
    gl::Bindings given_;
    gl::Capture capture_;
    std::optional<PassCalls> calls_;
};

}  // namespace

void run_pass(PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    const PipelineFrame seen = frame.seen_by(compiled.pass);
    for (int repeat = 0; repeat < compiled.settings_in(*seen.snapshot->scene).repeat; ++repeat)
        for (const int level : compiled.layout.levels) PassRun(state, compiled, seen, repeat, level).run();
    if (frame.last == nullptr || frame.number() == 0) show_to_observer(state, compiled, frame);
}

}  // namespace tintype
