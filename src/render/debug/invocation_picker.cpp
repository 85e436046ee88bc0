#include "render/debug/invocation_picker.hpp"

#include <utility>

namespace tintype {

InvocationPicker::InvocationPicker(const std::string& pass_name, bool runs_once, ChangedPlace change,
                                   glm::ivec2 worst_pixel)
    : Inspector({glsl::ProbeMode::footprint}, {.pass = pass_name, .takes_every_part = true}), runs_once_(runs_once),
      change_(std::move(change)), worst_pixel_(worst_pixel) {}

bool InvocationPicker::is_in_changed_part() const {
    return pass.part.z == change_.level && (pass.is_layered || pass.slice_of(pass.part) == change_.slice);
}

bool InvocationPicker::wants(const UserCall& call) const {
    return !pass.earlier_frame && call.is_main_view && focus.includes(pass) && (!picked || is_in_changed_part()) &&
           (!focus.pass.empty() || !pass.has_own_texels);
}

glm::ivec2 InvocationPicker::ideal_texel(glm::ivec2 size) const {
    if (!pass.has_own_texels) return texel_for(worst_pixel_, {.size = {size, 1}});
    return size == change_.size ? change_.middle : size / 2;
}

// Shaders nearly always give each invocation an equal run of a buffer's words.
std::int64_t InvocationPicker::ideal_element(std::int64_t count) const {
    if (change_.buffer_words == 0) return 0;
    const std::int64_t word = 4 * (std::int64_t{change_.middle.y} * change_.size.x + change_.middle.x);
    return std::min(word / ((change_.buffer_words + count - 1) / count), count - 1);
}

InvocationPicker::Rank InvocationPicker::rank_of(glm::ivec2 texel, glm::ivec2 size, glm::ivec2 ideal) const {
    const glm::dvec2 apart = texel - ideal;
    return {true, is_in_changed_part(), size == change_.size && change_.buffer_words == 0 ? change_.evidence(texel) : 0,
            -glm::dot(apart, apart)};
}

void InvocationPicker::offer(Rank rank, Focus::Kind kind, glm::ivec3 id) {
    if (picked && rank <= best_) return;
    best_ = rank;
    const TargetPart part = pass.is_layered && kind == Focus::Kind::pixel ? pass.part_at(change_.slice) : pass.part;
    const glm::bvec3 is_stated = glm::notEqual(focus.pass.empty() ? pass.first_part : part, pass.first_part);
    picked = Focus{kind, id, focus.pass, glm::mix(TargetPart(-1), part, is_stated)};
}

void InvocationPicker::offer_invocations(const Probing& probing) {
    const glm::i64vec3 range = probing.call.size;
    if (change_.buffer_words > 0 || change_.size.x == 0) {
        const std::int64_t number = ideal_element(range.x * range.y * range.z);
        return offer({!focus.pass.empty(), true, 0, 0}, Focus::Kind::invocation,
                     glm::i64vec3(number % range.x, number / range.x % range.y, number / range.x / range.y));
    }
    const glm::ivec2 size = change_.size, ideal = ideal_texel(size);
    const bool counts_y_down = probing.probed.counts_y_down || pass.is_stored_upside_down;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            // With fewer invocations than texels, each writes a block.
            const glm::i64vec2 stored(x, counts_y_down ? y : size.y - 1 - y);
            offer(rank_of({x, y}, size, ideal), Focus::Kind::invocation,
                  {glm::min(stored, stored * glm::i64vec2(range) / glm::i64vec2(size)),
                   std::min<std::int64_t>(change_.slice, range.z - 1)});
        }
    }
}

// A texel of a picture of the image goes by the pixel that shows it, if one does.
void InvocationPicker::offer_pixel(glm::ivec2 texel, glm::ivec2 ideal) {
    glm::ivec2 pixel = texel;
    if (!pass.has_own_texels) {
        const Rect area = pass.picture.value_or(Rect{0, 0, size_.x, size_.y});
        const glm::dvec2 share =
            (glm::dvec2(texel - glm::ivec2(area.x, area.y)) + 0.5) / glm::dvec2(area.width, area.height);
        pixel = texel == ideal ? worst_pixel_
                               : glm::ivec2(share * glm::dvec2(eye.width, eye.height)) + glm::ivec2(eye.x, eye.y);
        if (glm::clamp(share, 0.0, 1.0) != share || texel_for(pixel, {.size = {size_, 1}}) != texel) return;
    }
    offer(rank_of(texel, size_, ideal), Focus::Kind::pixel, {pixel, -1});
}

gl::Buffer InvocationPicker::prepare(Probing& probing) {
    namespace layout = glsl::probe_footprint;
    if (probing.draw == nullptr) {
        offer_invocations(probing);
        return gl::Buffer::zeros(std::size_t{4} * glsl::probe_header::size);
    }
    if (size_ != glm::ivec2(probing.call.size)) end_run();
    size_ = probing.call.size;
    vertices_ = probing.draw->geometry != nullptr ? std::max(probing.draw->geometry->count, 1) : 1;
    set_wanted_id(probing.header, {-1, -1, pass.is_layered ? change_.slice : -1});
    if (!buffer_)
        buffer_ = gl::Buffer::zeros(4 * (glsl::probe_header::size + 1 +
                                         (layout::vertices + std::size_t(size_.x) * size_.y) / layout::bits_in_a_word));
    return buffer_;
}

void InvocationPicker::end_run() {
    namespace layout = glsl::probe_footprint;
    if (!buffer_) return;
    const std::size_t count = buffer_.bytes() / 4 - glsl::probe_header::size;
    const std::vector<std::int32_t> words = std::exchange(buffer_, {}).values(count, sizeof(Header));
    const glm::ivec2 ideal = ideal_texel(size_);
    const std::int64_t ideal_vertex = ideal_element(vertices_);
    for (std::int64_t word = 0; word < std::ssize(words); ++word) {
        for (int bit = 0; words[word] >> bit != 0 && bit < layout::bits_in_a_word; ++bit) {
            const std::int64_t number = word * layout::bits_in_a_word + bit, texel = number - layout::vertices;
            if ((words[word] >> bit & 1) == 0) continue;
            if (texel >= 0)
                offer_pixel({texel % size_.x, texel / size_.x}, ideal);
            else
                offer({false, is_in_changed_part(), 0, -double(std::abs(number - ideal_vertex))}, Focus::Kind::vertex,
                      {number, -1, -1});
        }
    }
}

}  // namespace tintype
