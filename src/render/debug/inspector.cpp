#include "render/debug/inspector.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace tintype {

bool Focus::includes(glsl::Stage stage) const {
    return kind == Kind::everything || kind == (stage == glsl::Stage::fragment ? Kind::pixel
                                                : stage == glsl::Stage::vertex ? Kind::vertex
                                                                               : Kind::invocation);
}

TargetPart Focus::part_in(const RunningPass& running) const {
    return glm::mix(part, takes_every_part ? running.part : running.first_part, glm::lessThan(part, TargetPart(0)));
}

bool Focus::includes(const RunningPass& running) const {
    if (!pass.empty() && pass != running.name) return false;
    const TargetPart chosen = part_in(running);
    return running.is_layered ? chosen.z == running.part.z && glm::all(glm::lessThan(chosen, running.part_counts))
                              : chosen == running.part;
}

const ProbedProgram* Inspector::take(const UserCall& call, const std::function<const ProbedProgram&()>& probed) {
    ++calls_;
    passes.insert(pass.name);
    // A deep dispatch has layers, whatever it writes.
    if (call.size.z > 1 && !std::exchange(pass.is_layered, true)) pass.part_counts.y = call.size.z;
    if (focus.pass.empty() || focus.pass == pass.name) part_counts = glm::max(part_counts, pass.part_counts);
    has_seen_part = has_seen_part || focus.includes(pass);
    if (!wants(call)) return nullptr;
    const ProbedProgram& program = probed();
    stages.insert(program.stages.begin(), program.stages.end());
    for (const auto& [stage, file] : program.spirv_files)
        if (probes_stage(stage)) spirv_files.insert(file);
    has_probed = has_probed || program.program;
    return program.program ? &program : nullptr;
}

int Inspector::wanted_slice() const {
    const bool takes_any = focus.takes_every_part && focus.part.x < 0 && focus.part.y < 0;
    return pass.is_layered && !takes_any ? pass.slice_of(focus.part_in(pass)) : -1;
}

Json::Object Inspector::part_record(int slice) const {
    const TargetPart part = pass.is_layered && slice >= 0 ? pass.part_at(slice) : pass.part;
    Json::Object record;
    for (int i = pass.is_layered && slice < 0 ? 2 : 0; i < 3; ++i)
        if (pass.part_counts[i] > 1) record.push_back({target_part_names.at(i), part[i]});
    return record;
}

void Inspector::set_wanted_id(Header& header, glm::ivec3 id) {
    std::copy_n(&id.x, 3, &header[glsl::probe_header::wanted_id]);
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

std::string Inspector::place_text(const UserCall& call, int slice) const {
    std::vector<std::string> parts{pass.name == RunningPass().name ? "" : "pass " + in_quotes(pass.name),
                                   pass.earlier_frame ? fmt::format("frame {}", *pass.earlier_frame) : "",
                                   pass.repeat ? fmt::format("repeat {}", *pass.repeat) : ""};
    for (const auto& [name, value] : part_record(slice)) {
        const int index = int(*value.number());
        parts.push_back(fmt::format("{} {}", name, index) +
                        (name == "face" ? fmt::format(" ({}{})", "+-"[index % 2], "xyz"[index / 2]) : ""));
    }
    if (!call.object.empty()) parts.push_back("object " + in_quotes(call.object));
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
    const bool may_be_partial = !keeps_picture && !probed.has_side_effects && draw.capture == nullptr;
    const bool is_one_pixel = probing.only_pixel && may_be_partial;
    if (is_one_pixel) {
        const glm::ivec2 at = framebuffer_position(*probing.only_pixel, probing);
        with_probes.scissor = Rect{at.x, at.y, 1, 1};
    }
    const bool needs_plain_draw = is_one_pixel && pass.feeds_later_shaders && !repeats_draw;
    if (needs_plain_draw || repeats_draw) {
        with_probes.color_mask = glm::bvec4(false);
        with_probes.depth.write = false;
        with_probes.stencil.reset();
    }
    if (!may_be_partial || probing.only_areas.empty()) {
        device.draw_with(*probed.program, with_probes);
    } else {
        for (const Rect& area : probing.only_areas) {
            with_probes.scissor = area;
            device.draw_with(*probed.program, with_probes);
        }
    }
    if (needs_plain_draw) device.draw(draw);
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
