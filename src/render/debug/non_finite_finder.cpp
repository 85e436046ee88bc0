#include "render/debug/non_finite_finder.hpp"

namespace tintype {

bool NonFiniteFinder::wants(const UserCall& call) const {
    return !finding && focus_.includes(pass) && (call.is_main_view || focus_.kind != Focus::Kind::pixel);
}

gl::Buffer NonFiniteFinder::prepare(Probing& probing) {
    if (focus_.kind == Focus::Kind::pixel) probing.only_pixel = texel_for(focus_.id, probing.call);
    set_wanted_id(probing.header, probing.only_pixel ? glm::ivec3(*probing.only_pixel, -1) : focus_.id);
    return gl::Buffer::zeros(4 * (glsl::probe_header::size + 1 + probing.probed.sites.size()));
}

void NonFiniteFinder::collect(const Probing& probing, const gl::Buffer& buffer) {
    const std::vector<glsl::Site>& sites = probing.probed.sites;
    const std::vector<std::int32_t> words = read_words(buffer, glsl::probe_header::size + 1, sites.size());
    std::optional<std::size_t> first;
    for (std::size_t i = 0; i < sites.size(); ++i)
        if (words[i] != 0 && (!first || (sites[i].stage == sites[*first].stage && words[i] > words[*first]))) first = i;
    if (!first) return;

    const glsl::Stage stage = sites[*first].stage;
    const int number = std::numeric_limits<std::int32_t>::max() - words[*first];
    const glm::ivec3 size = probing.call.size;
    const bool has_volume = stage == glsl::Stage::fragment || stage == glsl::Stage::compute;
    finding = {sites[*first],
               call_number(),
               {stage == glsl::Stage::fragment ? Focus::Kind::pixel
                : stage == glsl::Stage::vertex ? Focus::Kind::vertex
                                               : Focus::Kind::invocation,
                has_volume ? glm::ivec3(number % size.x, number / size.x % size.y, number / size.x / size.y)
                           : glm::ivec3(number, -1, -1)},
               place_text(probing.call)};
    if (keeps_picture) return;
    if (probing.draw == nullptr || probing.probed.has_side_effects || !probing.call.can_change_probes)
        throw InspectionOver{};
    make_explainer().pass = pass;
}

Tracer& NonFiniteFinder::make_explainer() {
    const Finding& found = finding.value();
    explainer.emplace(glsl::ProbePlan{.mode = glsl::ProbeMode::explain, .operation = found.operation}, found.invocation)
        .only_call = found.call;
    return *explainer;
}

}  // namespace tintype
