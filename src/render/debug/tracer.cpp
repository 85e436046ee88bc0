#include "render/debug/tracer.hpp"

#include "base/hash.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

namespace tintype {

namespace {

std::size_t first_word_of_log(int number) {
    return glsl::probe_header::size + 4 * (glsl::probe_log::first_log + std::size_t(number) * glsl::probe_log::vectors);
}

}  // namespace

std::string Trace::invocation_text() const {
    switch (stage) {
    case glsl::Stage::vertex:
        return fmt::format("vertex {}", id.x) + (instance > 0 ? fmt::format(" of instance {}", instance) : "");
    case glsl::Stage::tess_control: return fmt::format("control point {} of patch {}", id.y, id.x);
    case glsl::Stage::tess_evaluation:
        return fmt::format("patch {} at ({}, {}, {})", id.x, tess_coord.x, tess_coord.y, tess_coord.z);
    case glsl::Stage::geometry: return fmt::format("invocation {} of primitive {}", id.y, id.x);
    case glsl::Stage::fragment: return fmt::format("pixel ({}, {})", id.x, id.y);
    case glsl::Stage::compute: break;
    }
    return fmt::format("invocation ({}, {}, {})", id.x, id.y, id.z);
}

bool Tracer::probes_stage(glsl::Stage stage) const {
    if (explained) return true;
    // A watch in a stage of primitives may give their number as a vertex's.
    const bool has_primitives = stage > glsl::Stage::vertex && stage < glsl::Stage::fragment;
    return focus.includes(stage) || (has_primitives && focus.kind == Focus::Kind::vertex && !plan.watches.empty());
}

bool Tracer::wants(const UserCall& call) const {
    if (only_call) return call_number() == only_call;
    return !pass.earlier_frame && call.is_main_view && focus.includes(pass);
}

void Tracer::check_range(const Probing& probing, glm::ivec3 id) {
    const glm::ivec3 size = probing.call.size;
    const std::string place = place_text({}, probing.only_pixel ? wanted_slice() : -1);
    if (probing.draw == nullptr && glm::any(glm::greaterThanEqual(id, size)))
        misses.try_emplace(pass.name, fmt::format("({}, {}, {}) is outside the {}x{}x{} invocations of {}", id.x, id.y,
                                                  id.z, size.x, size.y, size.z, place));
    else if (probing.only_pixel && pass.has_own_texels && (id.x >= size.x || id.y >= size.y))
        misses.try_emplace(
            pass.name, fmt::format("({}, {}) is outside the {}x{} target of {}", id.x, id.y, size.x, size.y, place));
    else if (!probing.only_pixel || pass.has_own_texels ||
             (focus.id.x < eye.x + eye.width && focus.id.y < eye.y + eye.height))
        is_within_a_call = true;
}

gl::Buffer Tracer::prepare(Probing& probing) {
    glm::ivec3 id = focus.id;
    if (focus.kind == Focus::Kind::pixel) {
        probing.only_pixel = explained ? glm::ivec2(id) : texel_for(id, probing.call);
        // No fragment lies so far out, and a negative number would match them all.
        id = {glm::mix(*probing.only_pixel, glm::ivec2(1 << 30), glm::lessThan(*probing.only_pixel, glm::ivec2(0))),
              explained ? id.z : wanted_slice()};
    }
    if (probing.draw == nullptr && pass.is_layered && (focus.part.x >= 0 || focus.part.y >= 0)) id.z = wanted_slice();
    check_range(probing, id);
    set_wanted_id(probing.header, id);
    for (const glsl::Site& site : probing.probed.sites)
        if (explained && site.stage == explained->stage && site.first == explained->first &&
            site.last == explained->last)
            explained_site_ = int(&site - probing.probed.sites.data()) + 1;
    probing.header[glsl::probe_header::explained_site] = explained_site_;
    if (!buffer_) buffer_ = gl::Buffer::uninitialized(4 * first_word_of_log(glsl::probe_log::most));
    return buffer_;
}

Trace Tracer::read_trace(const Probing& probing, std::span<const std::int32_t> words) const {
    namespace log = glsl::probe_log;
    const auto real = [&](int word) { return std::bit_cast<float>(words[word]); };
    Trace trace{.pass = pass.name,
                .object = probing.call.object,
                .stage = glsl::Stage(words[log::stage_and_flags] % log::is_discarded),
                .id = {words[log::id], words[log::id + 1], words[log::id + 2]},
                .instance = words[log::instance],
                .depth = real(log::depth),
                .is_back_face = (words[log::stage_and_flags] & log::is_back_face) != 0,
                .is_discarded = (words[log::stage_and_flags] & log::is_discarded) != 0,
                .is_cut_short = words[log::length] >= log::vectors - log::longest_entry};
    const int slice = trace.stage == glsl::Stage::fragment ? trace.id.z : -1;
    trace.place = place_text(probing.call, slice);
    trace.part = part_record(slice);
    if (trace.stage == glsl::Stage::tess_evaluation)
        trace.tess_coord = {real(log::tess_coord), real(log::tess_coord + 1), real(log::tess_coord + 2)};
    for (std::size_t at = log::first_entry; at < words.size() / 4;
         at += (trace.entries.back().value.numbers.size() + 2) / 3) {
        std::vector<std::int32_t> bits;
        for (std::size_t i = 4 * at; i < std::min(4 * (at + log::longest_entry), words.size()); ++i)
            if (i % 4 != 3) bits.push_back(words[i]);
        const int code = words[4 * at + 3];
        const glsl::Site& site = probing.probed.sites.at(code / 64 - 1);
        trace.entries.push_back({site.where, site.expression, code / 64, ProbedValue::decode(code % 64, bits)});
    }
    if (trace.is_cut_short) trace.entries.pop_back();  // It may lack its end.
    if (!explained) return trace;

    // Operations within the explained one have logged their own inputs too.
    const std::vector<glsl::Site>& sites = probing.probed.sites;
    const auto next =
        std::find_if(sites.begin() + explained_site_, sites.end(), std::mem_fn(&glsl::Site::is_operation));
    std::erase_if(trace.entries, [&](const Trace::Entry& entry) {
        return entry.site < explained_site_ || entry.site > next - sites.begin();
    });
    return trace;
}

void Tracer::collect(const Probing& probing, const gl::Buffer& buffer) {
    namespace log = glsl::probe_log;
    const int count = buffer.values(glsl::probe_header::size)[glsl::probe_header::invocations];
    unlogged += std::max(count - log::most, 0);
    for (int i = 0; i < std::min(count, log::most); ++i) {
        const int length =
            std::clamp(buffer.values(1, 4 * (first_word_of_log(i) + log::length))[0], log::first_entry, log::vectors);
        const std::vector<std::int32_t> words = buffer.values(std::size_t{4} * length, 4 * first_word_of_log(i));
        if (explained && (words[log::stage_and_flags] & log::is_complete) == 0) continue;
        Trace trace = read_trace(probing, words);

        // A vertex may be shaded for each of its triangles, and a translucent surface may be drawn more than once.
        std::string key = fmt::format("{} {} {}", trace.place, trace.invocation_text(), trace.depth);
        for (const Trace::Entry& entry : trace.entries) key += entry.expression + entry.value.text();
        if (!seen_logs_.insert(content_hash(key)).second) continue;
        const gl::Draw* draw = probing.draw;
        if (probing.only_pixel && draw != nullptr && draw->target.depth && draw->depth.test &&
            draw->target.depth.spec().layout != gl::TextureType::multisample)
            depth_checks_.push_back({traces.size(),
                                     {.depth = draw->target.depth,
                                      .layer = draw->target.layer.value_or(trace.id.z),
                                      .level = draw->target.level},
                                     framebuffer_position(*probing.only_pixel, probing),
                                     *draw->depth.test});
        traces.push_back(std::move(trace));
    }
    if (only_call) throw InspectionOver{};
}

void Tracer::end_run() {
    for (const auto& [index, target, position, test] : std::exchange(depth_checks_, {})) {
        const gl::TextureSpec& spec = target.depth.spec();
        const float stored = target.depth.depth_at(position, spec.levels > 1 ? target.level : 0,
                                                   spec.layers > 1 ? target.layer.value_or(0) : 0);
        const float rounding = spec.format == gl::Format::depth16    ? 2e-5F
                               : spec.format == gl::Format::depth32f ? 1e-6F * stored
                                                                     : 2e-7F;
        const float behind = traces[index].depth - stored;
        traces[index].is_hidden =
            ((test == gl::Compare::less || test == gl::Compare::less_equal) && behind > rounding) ||
            ((test == gl::Compare::greater || test == gl::Compare::greater_equal) && behind < -rounding) ||
            (test == gl::Compare::equal && std::abs(behind) > rounding);
    }
}

}  // namespace tintype
