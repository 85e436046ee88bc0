#include "render/debug/value_imager.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype {

gl::Buffer ValueImager::prepare(Probing& probing) {
    const glsl::Watch& watch = plan.watches[0];
    const gl::Draw* draw = probing.draw;
    if (probing.probed.sites.back().expression != watch.expression)
        throw bad_usage("cannot show " + in_quotes(watch.expression) + ": it is a struct or an array",
                        "choose a member or an element");
    if (std::int64_t{probing.call.size.x} * probing.call.size.y > limits::shown_pixels)
        throw bad_usage(fmt::format("--show has a limit of {} pixels", limits::shown_pixels), "give a smaller --size");
    const gl::Compare test =
        draw != nullptr && draw->target.depth ? draw->depth.test.value_or(gl::Compare::always) : gl::Compare::always;
    probing.header[glsl::probe_header::depth_sign] =
        test == gl::Compare::less || test == gl::Compare::less_equal         ? 1
        : test == gl::Compare::greater || test == gl::Compare::greater_equal ? -1
                                                                             : 0;
    set_wanted_id(probing.header, {-1, -1, wanted_slice()});
    is_upside_down_ = draw == nullptr && !probing.probed.counts_y_down && !pass.is_stored_upside_down;
    if (!buffer_ || size_ != glm::ivec2(probing.call.size)) {
        size_ = probing.call.size;
        buffer_ = gl::Buffer::zeros(
            4 * (glsl::probe_header::size + std::size_t{glsl::probe_pixel::words} * size_.x * size_.y));
    }
    return buffer_;
}

void ValueImager::end_run() {
    namespace layout = glsl::probe_pixel;
    if (!buffer_) return;
    const auto words =
        std::exchange(buffer_, {}).values(std::size_t{layout::words} * size_.x * size_.y, sizeof(Header));
    if (std::ranges::count(words, 0) == std::ssize(words)) return;
    pass_name = pass.name;
    place = place_text({}, wanted_slice());
    part = part_record(wanted_slice());
    image = {size_.x, size_.y, glm::vec4(0)};
    has_value = {size_.x, size_.y, 0};
    for (std::size_t i = 0; i < image.count(); ++i) {
        const std::span pixel(&words[i * layout::words], layout::words);
        if (pixel[layout::type] == 0) continue;
        if (pixel[layout::type] / 4 % 4 != 0)
            throw bad_usage("cannot show " + in_quotes(plan.watches[0].expression) + ": it is a matrix",
                            "choose a column");
        const ProbedValue value = ProbedValue::decode(pixel[layout::type] % 64, pixel.subspan(layout::value));
        components = value.rows;
        image.data()[i] = {glm::vec3(components == 1 ? float(value.numbers[0]) : 0), 1};
        std::ranges::copy(value.numbers, &image.data()[i].r);
        has_value.data()[i] = 1;
    }
    if (!is_upside_down_) return;
    image.flip_rows();
    has_value.flip_rows();
}

}  // namespace tintype
