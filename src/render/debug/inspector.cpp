#include "render/debug/inspector.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace tintype {

bool Inspector::take(const UserCall& call) {
    ++calls_;
    passes.insert(pass.name);
    return wants(call);
}

void Inspector::set_wanted_id(Header& header, glm::ivec3 id) {
    std::copy_n(&id.x, 3, &header[glsl::probe_header::wanted_id]);
}

std::vector<std::int32_t> Inspector::read_words(const gl::Buffer& buffer, std::size_t first, std::size_t count) {
    std::vector<std::int32_t> words(count);
    buffer.read(std::as_writable_bytes(std::span(words)), 4 * first);
    return words;
}

glm::ivec2 Inspector::texel_for(glm::ivec2 pixel, const UserCall& call) const {
    if (pass.has_own_texels) return pixel;
    const Rect area = pass.picture.value_or(Rect{0, 0, call.size.x, call.size.y});
    const glm::dvec2 share = (glm::dvec2(pixel - glm::ivec2(eye.x, eye.y)) + 0.5) / glm::dvec2(eye.width, eye.height);
    return glm::ivec2(glm::floor(share * glm::dvec2(area.width, area.height))) + glm::ivec2(area.x, area.y);
}

glm::ivec2 Inspector::framebuffer_position(glm::ivec2 texel, const Probing& probing) const {
    const int from_bottom = probing.call.size.y - 1 - texel.y - probing.call.corner.y;
    const bool is_top_down = probing.draw->is_target_top_down || pass.is_stored_upside_down;
    return {texel.x - probing.call.corner.x,
            is_top_down ? probing.draw->target.size().y - 1 - from_bottom : from_bottom};
}

std::string Inspector::place_text(const UserCall& call) const {
    std::vector<std::string> parts{pass.name == RunningPass().name ? "" : "pass " + in_quotes(pass.name),
                                   pass.earlier_frame ? fmt::format("frame {}", *pass.earlier_frame) : "", pass.part,
                                   call.object.empty() ? "" : "object " + in_quotes(call.object)};
    std::erase(parts, "");
    return join(parts, ", ");
}

gl::Bindings Inspector::start(Probing& probing) {
    namespace header = glsl::probe_header;
    const UserCall& call = probing.call;
    const glm::ivec2 corner = call.moves_frag_coord ? glm::ivec2(0) : call.corner;
    const bool counts_y_down = probing.probed.counts_y_down || pass.is_stored_upside_down;
    set_wanted_id(probing.header, glm::ivec3(-1));
    probing.header[header::id_offset] = corner.x;
    probing.header[header::id_offset + 1] = counts_y_down ? 0 : call.size.y - 1 - corner.y;
    probing.header[header::y_sign] = counts_y_down ? 1 : -1;
    probing.header[header::id_range] = call.size.x;
    probing.header[header::id_range + 1] = call.size.y;
    const gl::Buffer buffer = prepare(probing);
    buffer.write(std::as_bytes(std::span(probing.header)));
    gl::Bindings bindings;
    bindings.set_value(glsl::probe_block, buffer);
    return bindings;
}

void Inspector::draw(gl::Device& device, const gl::Draw& draw, const ProbedProgram& probed, const gl::Bindings& more,
                     const UserCall& call) {
    Probing probing{call, probed, &draw};
    const gl::Bindings own = start(probing);
    gl::Draw with_probes = draw;
    with_probes.bindings.insert(with_probes.bindings.end(), {&more, &own});

    // Probes are slow, so they run for one pixel if they can. If the rest is needed, the plain program draws it.
    const bool is_one_pixel =
        probing.only_pixel && !keeps_picture && !probed.has_side_effects && draw.capture == nullptr;
    if (is_one_pixel) {
        const glm::ivec2 at = framebuffer_position(*probing.only_pixel, probing);
        with_probes.scissor = Rect{at.x, at.y, 1, 1};
    }
    if (is_one_pixel && pass.feeds_later_shaders) {
        with_probes.color_mask = glm::bvec4(false);
        with_probes.depth.write = false;
        with_probes.stencil.reset();
    }
    device.draw_with(*probed.program, with_probes);
    if (is_one_pixel && pass.feeds_later_shaders) device.draw(draw);
    collect(probing, std::get<gl::Buffer>(*own.find(glsl::probe_block)));
}

void Inspector::dispatch(gl::Device& device, std::vector<const gl::Bindings*> bindings, glm::ivec3 groups,
                         const ProbedProgram& probed, const UserCall& call) {
    Probing probing{call, probed, nullptr};
    const gl::Bindings own = start(probing);
    bindings.push_back(&own);
    device.dispatch(*probed.program, bindings, groups);
    collect(probing, std::get<gl::Buffer>(*own.find(glsl::probe_block)));
}

}  // namespace tintype
