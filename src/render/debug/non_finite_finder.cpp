#include "render/debug/non_finite_finder.hpp"

#include <algorithm>

#include "base/vectors.hpp"

namespace tintype {
namespace {

// `number` is as the probes count.
Focus numbered_invocation(glsl::Stage stage, int number, glm::ivec3 size) {
    const glm::ivec3 in_volume(number % size.x, number / size.x % size.y, number / size.x / size.y);
    if (stage == glsl::Stage::fragment) return {Focus::Kind::pixel, in_volume};
    if (stage == glsl::Stage::compute) return {Focus::Kind::invocation, in_volume};
    return {stage == glsl::Stage::vertex ? Focus::Kind::vertex : Focus::Kind::invocation, {number, -1, -1}};
}

}  // namespace

NonFiniteFinder::NonFiniteFinder(Focus wanted) : Inspector({glsl::ProbeMode::find_non_finite}, std::move(wanted)) {
    focus.takes_every_part = true;
}

bool NonFiniteFinder::wants(const UserCall& call) const {
    return focus.includes(pass) && (call.is_main_view || focus.kind != Focus::Kind::pixel);
}

gl::Buffer NonFiniteFinder::prepare(Probing& probing) {
    glm::ivec3 id = focus.id;
    if (focus.kind == Focus::Kind::pixel) id = {*(probing.only_pixel = texel_for(id, probing.call)), -1};
    if (wanted_slice() >= 0) id.z = wanted_slice();
    set_wanted_id(probing.header, id);
    return gl::Buffer::zeros(4 * (glsl::probe_header::size + 1 + probing.probed.sites.size()));
}

void NonFiniteFinder::collect(const Probing& probing, const gl::Buffer& buffer) {
    const std::vector<glsl::Site>& sites = probing.probed.sites;
    const std::vector<std::int32_t> words = buffer.values(sites.size(), sizeof(Header) + 4);
    first_to_explain_ = findings.size();
    for (std::size_t i = 0; i < sites.size(); ++i) {
        const auto is_known = [&](const Finding& found) { return found.operation.is_same_operation(sites[i]); };
        if (words[i] == 0 || std::ranges::any_of(findings, is_known)) continue;
        const Focus invocation =
            numbered_invocation(sites[i].stage, std::numeric_limits<std::int32_t>::max() - words[i], probing.call.size);
        findings.push_back({sites[i], call_number(), pass, invocation,
                            place_text(probing.call, invocation.kind == Focus::Kind::pixel ? invocation.id.z : -1)});
    }
    if (probing.draw == nullptr || probing.draw->capture != nullptr || probing.probed.has_side_effects ||
        !probing.call.can_change_probes)
        first_to_explain_ = findings.size();
}

std::unique_ptr<Tracer> NonFiniteFinder::explainer(const Finding& finding, std::size_t first) const {
    auto tracer = std::make_unique<Tracer>(
        glsl::ProbePlan{
            glsl::ProbeMode::explain, {}, vector_of(std::span(findings).subspan(first), &Finding::operation)},
        finding.invocation);
    tracer->explained = finding.operation;
    return tracer;
}

void NonFiniteFinder::follow_up(const std::function<void(Inspector&)>& draw_again) {
    for (Finding& finding : std::span(findings).subspan(first_to_explain_)) {
        const std::unique_ptr<Tracer> tracer = explainer(finding, first_to_explain_);
        tracer->pass = pass;
        tracer->repeats_draw = true;
        draw_again(*tracer);
        if (!tracer->traces.empty()) finding.trace = std::move(tracer->traces[0]);
    }
}

NonFiniteReplacer::NonFiniteReplacer(const NonFiniteFinder& finder, std::vector<bool> replaced, Focus wanted)
    : Inspector(
          {glsl::ProbeMode::replace_non_finite, {}, vector_of(finder.findings, &NonFiniteFinder::Finding::operation)},
          std::move(wanted)),
      finder_(finder), replaced_(std::move(replaced)) {
    keeps_picture = finder.keeps_picture;
}

bool NonFiniteReplacer::needs_every_frame() const {
    return std::ranges::any_of(finder_.findings, [](const NonFiniteFinder::Finding& found) {
        return found.pass.earlier_frame || found.pass.runs_once;
    });
}

gl::Buffer NonFiniteReplacer::prepare(Probing& probing) {
    if (probing.draw != nullptr && probing.call.is_main_view && !pass.feeds_later_shaders) {
        // llvmpipe shades blocks of four rows. Below 256 rows, drawing takes less time than compiling.
        constexpr int band = 4, fewest_rows = 256;
        const glm::ivec2 size = probing.draw->target.size();
        if (focus.kind == Focus::Kind::pixel)
            probing.only_pixel = texel_for(focus.id, probing.call);
        else if (samples_rows && size.y >= fewest_rows)
            for (int y = 0; y < size.y; y += 8 * band) probing.only_areas.push_back({0, y, size.x, band});
    }
    const std::vector<glsl::Site>& sites = probing.probed.sites;
    std::vector<std::int32_t> words(glsl::probe_header::size + 1 + sites.size());
    for (std::size_t i = 0; i < sites.size(); ++i)
        for (std::size_t k = 0; k < replaced_.size(); ++k)
            if (replaced_[k] && plan.operations[k].is_same_operation(sites[i]))
                words[glsl::probe_header::size + 1 + i] = 1;
    gl::Buffer buffer = gl::Buffer::zeros(4 * words.size());
    buffer.write(std::as_bytes(std::span(words)));
    return buffer;
}

}  // namespace tintype
