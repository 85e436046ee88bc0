#include "base/parallel.hpp"
#include "compare/passing_tolerance.hpp"
#include "pictures.hpp"
#include "support/properties.hpp"

namespace tintype::pictures {
namespace {

Rect pick_rect(glm::ivec2 size) {
    return {pick(-4, size.x - 1), pick(-4, size.y - 1), pick(1, 24), pick(1, 24)};
}

struct Pair {
    AnyImage expected;
    AnyImage actual;
};

// Changes of every kind, at strengths near the limits of the rules.
Pair pick_pair() {
    const glm::ivec2 size{pick(1, 150), pick(1, 80)};
    const Image8 moved = discs({std::pow(pick(0, 8) / 8.0, 3), 0}, pick(1, 2), size);
    const Rect area = pick_rect(size);
    const glm::ivec4 change{pick(-16, 16), pick(-4, 4), 0, pick(-2, 0)};
    const int grain = pick(1, 6);
    return {discs({}, 1, size), draw(size.x, size.y, [&](int x, int y) {
                const glm::ivec4 pixel = glm::ivec4(moved.at(x, y)) + (contains(area, x, y) ? change : glm::ivec4(0));
                return glm::u8vec4(pixel + glm::ivec4(noise(x, y) % grain - grain / 2, 0, 0, 0));
            })};
}

bool agree(const Comparison& a, const Comparison& b) {
    return a.tripped == b.tripped && a.regions == b.regions && a.differing_pixels == b.differing_pixels &&
           a.max_error == b.max_error && a.psnr == b.psnr && a.ssim == b.ssim &&
           std::ranges::equal(a.changed.pixels(), b.changed.pixels());
}

}  // namespace

TEST_CASE("compare property: an image equals its 16-bit copy") {
    check_property([] {
        const AnyImage image = pick_pair().actual;
        const auto& bytes = std::get<Image8>(image);
        const auto widened = [&](int x, int y) { return glm::u16vec4(glm::ivec4(bytes.at(x, y)) * 257); };
        RC_ASSERT(
            agree(compare(image, draw(bytes.width(), bytes.height(), widened), {pick(0, 4) / 2.0}), Comparison{}));
    });
}

TEST_CASE("compare property: swapping the images keeps the verdict and the figures") {
    check_property([] {
        const Pair pair = pick_pair();
        RC_ASSERT(agree(compare(pair.expected, pair.actual), compare(pair.actual, pair.expected)));
    });
}

TEST_CASE("compare property: more tolerance never turns a pass into a failure") {
    check_property([] {
        const Pair pair = pick_pair();
        bool passed = false;
        for (const double tolerance : {0.0, 0.1, 0.4, 0.7, 0.9, 1.0, 1.1, 1.3, 1.6, 2.0, 3.0, 5.0, 200.0}) {
            const bool same = compare(pair.expected, pair.actual, {tolerance}).same();
            RC_ASSERT(same || !passed);
            passed = same;
        }
        RC_ASSERT(passed);
    });
}

TEST_CASE("compare property: the passing tolerance passes, and a tenth less does not") {
    check_property(
        [] {
            Pair pair = pick_pair();
            const auto expected = std::make_shared<const AnyImage>(std::move(pair.expected)),
                       actual = std::make_shared<const AnyImage>(std::move(pair.actual));
            const FileComparison failure = compare_pair({expected, actual, {pick(0, 4) / 4.0}}, DrawDifference::never);
            if (failure.comparison().same()) return;
            const double tolerance = passing_tolerance(failure, {}).value_or(0);
            RC_ASSERT(compare(*expected, *actual, {tolerance}).same());
            RC_ASSERT(!compare(*expected, *actual, {tolerance > 0.011 ? 0.9 * tolerance : 0}).same());
        },
        60);
}

TEST_CASE("compare property: strict fails what the default fails, and any pixel over 2 levels, and nothing else") {
    check_property([] {
        const Pair pair = pick_pair();
        const double tolerance = pick(0, 12) / 4.0;
        const Comparison tolerant = compare(pair.expected, pair.actual, {tolerance});
        const Comparison strict = compare(pair.expected, pair.actual, {.tolerance = tolerance, .strict = true});
        RC_ASSERT(strict.same() == (tolerant.same() && tolerant.max_error < 2.001));
    });
}

TEST_CASE("compare property: what is under an ignored area changes nothing") {
    check_property([] {
        const Pair pair = pick_pair();
        const Rect area = pick_rect(size_of(pair.actual));
        const CompareOptions options{.ignore = {area}};
        RC_PRE(!ignores_every_pixel(size_of(pair.actual), options));
        const AnyImage painted = with_rect(std::get<Image8>(pair.actual), area, glm::u8vec4(glm::ivec4(pick(0, 255))));
        RC_ASSERT(agree(compare(pair.expected, pair.actual, options), compare(pair.expected, painted, options)));
    });
}

TEST_CASE("compare property: only differing pixels fail, and the regions account for them") {
    check_property([] {
        const Pair pair = pick_pair();
        const Comparison result = compare(pair.expected, pair.actual);
        std::int64_t failing = 0;
        for (std::size_t i = 0; i < result.changed.count(); ++i) {
            if (result.changed.data()[i] == 0) continue;
            RC_ASSERT(bool(std::get<Image8>(pair.expected).data()[i] != std::get<Image8>(pair.actual).data()[i]));
            ++failing;
        }
        RC_ASSERT(failing == result.failing_pixels);
        RC_ASSERT(result.same() == (failing == 0));
        RC_ASSERT(result.same() == result.regions.empty());
    });
}

TEST_CASE("compare: the number of threads changes nothing") {
    const AnyImage expected = discs({}, 2, {400, 600});
    const AnyImage actual = discs({1.5, 0.25}, 1, {400, 600});
    const int budget = thread_budget();
    set_thread_budget(1);
    const Comparison alone = compare(expected, actual);
    set_thread_budget(5);
    const Comparison together = compare(expected, actual);
    set_thread_budget(budget);
    CHECK(!alone.same());
    CHECK(agree(alone, together));
}

}  // namespace tintype::pictures
