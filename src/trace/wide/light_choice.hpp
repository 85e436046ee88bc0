// Walks a LightTree. A `normal` of 0 stands for a point that is lit from both sides.
#if defined(TINTYPE_WIDE_LIGHT_CHOICE) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_LIGHT_CHOICE
#undef TINTYPE_WIDE_LIGHT_CHOICE
#else
#define TINTYPE_WIDE_LIGHT_CHOICE
#endif

#include "trace/light_tree.hpp"
#include "trace/wide/lights.hpp"
#include "trace/wide/sequence.hpp"

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

using LightNodes = LightNodeOf<Float, Int, Vec3>;

struct Angle {
    Float cos, sin;

    HWY_INLINE static Angle of_cosine(Float cosine) { return {cosine, safe_sqrt(1 - square(cosine))}; }

    // The difference, or 0 if that is negative.
    HWY_INLINE Angle less(Angle other) const {
        const Mask is_less = cos > other.cos;
        return {select(is_less, Float(1), cos * other.cos + sin * other.sin),
                only(~is_less, sin * other.cos - cos * other.sin)};
    }
};

HWY_INLINE Float importance(const LightNodes& node, const Vec3& position, const Vec3& normal) {
    const Vec3 offset = node.centre - position;
    const Float squared = max(squared_length(offset), 1e-20F), nearness = 1 / sqrt(squared);
    const Float sine = node.radius * nearness;
    const Angle size{safe_sqrt(1 - square(sine)), sine};
    // Never 0, because a coat's normal may see a light that this one does not.
    const Float cosine = select(squared_length(normal) > 0, dot(normal, offset) * nearness, Float(1));
    Float facing = max(Angle::of_cosine(cosine).less(size).cos, 0.01F);
    if (const Mask is_aimed = node.cos_spread > -1; any(is_aimed)) {
        const Float leaving = Angle::of_cosine(-dot(node.axis, offset) * nearness)
                                  .less({node.cos_spread, node.sin_spread})
                                  .less(size)
                                  .cos;
        facing *= select(is_aimed, only(leaving >= node.cos_falloff, leaving), Float(1));
    }
    facing = only(squared * nearness - node.radius <= node.range, facing);
    return node.power * select(sine < 1, facing * square(nearness), 1 / max(squared, square(node.radius) * 0.25F));
}

struct LightChoice {
    Int index;
    Float probability;  // 0 if no light reaches the point.
};

// Goes from the root to a leaf, as takes_first(its share, its node) decides.
HWY_INLINE LightChoice descend(const LightTree& tree, const Vec3& position, const Vec3& normal, Mask active,
                               const auto& takes_first) {
    LightChoice choice{0, only(active, 1)};
    Int index = 0, second = tree.nodes[0].second_child;
    for (active &= second > 0; any(active); active &= second > 0) {
        const auto a = look_up<LightNodes>(tree.nodes, index + 1, active),
                   b = look_up<LightNodes>(tree.nodes, second, active);
        const Float first = importance(a, position, normal), both = first + importance(b, position, normal);
        const Float share = select(active & (both > 0), first / both, Float(1));
        const Mask is_first = takes_first(share, a);
        assign(choice, active,
               {select(is_first, a.first, b.first),
                only(both > 0, choice.probability * select(is_first, share, 1 - share))});
        index = select(is_first, index + 1, second);
        second = select(is_first, a.second_child, b.second_child);
    }
    return choice;
}

// `u` is left uniform, so that it can be used again.
HWY_NOINLINE inline LightChoice choose_light(const LightTree& tree, const Vec3& position, const Vec3& normal,
                                             const Mask& active, Float& u) {
    if (tree.lights.size() == 1) return {0, only(active, 1)};
    const Float more_digits = to_unit(hash(bits_of(u)));
    const LightChoice choice =
        descend(tree, position, normal, active,
                [&](const Float& share, const LightNodes&) HWY_ATTR { return happens(share, u); });
    u += more_digits * min(0x1p-24F / max(choice.probability, 1e-30F), 1);
    u = min(u - floor(u), below_one);
    return choice;
}

HWY_NOINLINE inline Float probability_of_light(const LightTree& tree, const Int& index, const Vec3& position,
                                               const Vec3& normal, const Mask& active) {
    return descend(tree, position, normal, active,
                   [&](const Float&, const LightNodes& first) HWY_ATTR { return index < first.end; })
        .probability;
}

// Calls visit(index) for each light that some of the rays may meet.
void for_each_light_near(const LightTree& tree, const Vec3& from, const Vec3& direction, const Float& far, Mask active,
                         const auto& visit, std::uint32_t index = 0) {
    const LightNode& node = tree.nodes[index];
    if (node.second_child == 0) return visit(node.first);
    const Vec3 offset = wide(node.centre) - from;
    active &= squared_length(offset - direction * clamp(dot(offset, direction), 0, far)) <=
              trace::square(node.radius * 1.001F);
    if (!any(active)) return;
    for_each_light_near(tree, from, direction, far, active, visit, index + 1);
    for_each_light_near(tree, from, direction, far, active, visit, node.second_child);
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
