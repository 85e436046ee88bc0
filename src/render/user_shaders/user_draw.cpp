#include "render/user_shaders/user_draw.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <utility>

namespace tintype {

UserDraw::UserDraw(UserProgram& program, FragmentEpilogue epilogue, const gl::Target& target, const ViewSettings& view,
                   bool is_target_top_down)
    : program_(program), epilogue_(std::move(epilogue)), is_target_top_down_(is_target_top_down),
      flips_y_(program.conventions().is_top_down != is_target_top_down && !view.slice.is_cube),
      whole_size_(view.whole_size.value_or(target.size())), corner_(view.corner) {
    const glm::ivec2 size = target.size();
    const glm::ivec2 first_texel(corner_.x, is_target_top_down ? whole_size_.y - corner_.y - size.y : corner_.y);
    epilogue_.moves_frag_coord = flips_y_ || first_texel != glm::ivec2(0);
    epilogue_.negates_dfdy = flips_y_;
    bindings.set("tintype_frag_scale", glm::vec4(1, flips_y_ ? -1 : 1, 1, 1))
        .set("tintype_corner",
             glm::vec4(first_texel.x, flips_y_ ? whole_size_.y - first_texel.y : first_texel.y, 0, 0));
    const glm::dvec2 offset = glm::dvec2(whole_size_ - 2 * first_texel) / glm::dvec2(size) - 1.0;
    whole_to_tile_ =
        glm::scale(glm::translate(glm::dmat4(1), {offset, 0}), {glm::dvec2(whole_size_) / glm::dvec2(size), 1});
}

void UserDraw::orient(gl::Draw& draw, BuiltInUniforms& built_ins) const {
    draw.bindings.push_back(&bindings);
    draw.flips_y = flips_y_;
    draw.is_target_top_down = is_target_top_down_;
    draw.clockwise = draw.clockwise != is_target_top_down_;
    // A shadow map's projection has z from 0 already, so the conversion that all matrices get is undone for it.
    if (program_.conventions().has_depth_from_zero && std::exchange(draw.depth.zero_to_one, true))
        built_ins.projection = glm::scale(glm::translate(glm::dmat4(1), {0, 0, -1}), {1, 1, 2}) * built_ins.projection;
}

void UserDraw::submit(const gl::Draw& draw, const UserInputs& inputs, const BuiltInUniforms& built_ins,
                      bool is_main_view) const {
    const UserCall call{.object = built_ins.instance != nullptr ? built_ins.instance->object->label() : "",
                        .size = {whole_size_, 1},
                        .corner = corner_,
                        .is_main_view = is_main_view};
    inputs.draw(draw, built_ins, call, [&]() -> const ProbedProgram& { return program_.probed(epilogue_); });
}

gl::Draw draw_with_state(const gl::Program& program, const gl::Target& target, const UserPass& pass,
                         const gl::Depth& depth) {
    const PassState& state = pass.state;
    gl::Draw draw{.program = program,
                  .target = target,
                  .depth = depth,
                  .stencil = state.stencil,
                  .cull = state.cull.value_or(gl::Cull::none),
                  .clockwise = state.clockwise,
                  .blend = state.blend.empty() ? gl::Blend::none : state.blend[0],
                  .color_mask = state.color_mask,
                  .line_width = state.line_width,
                  .blend_color = state.blend_color,
                  .alpha_to_coverage = state.alpha_to_coverage};
    if (state.blend.size() > 1) draw.blend_of_outputs = state.blend;
    if (state.wireframe) draw.wireframe_width = float(state.line_width.value_or(1));
    if (const auto& box = pass.viewport) draw.viewport = Rect{box->x, box->y, box->z, box->w};
    return draw;
}

}  // namespace tintype
