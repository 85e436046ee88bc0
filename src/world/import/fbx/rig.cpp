#include "world/import/fbx/rig.hpp"

#include <algorithm>

namespace tintype::fbx {
namespace {

// The first axis of an order turns first.
glm::dquat euler_rotation(glm::dvec3 degrees, int order = 0) {
    constexpr std::array<std::string_view, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    glm::dquat rotation(1, 0, 0, 0);
    for (const char axis : orders.at(order))
        rotation = glm::angleAxis(glm::radians(degrees[axis - 'x']), glm::dmat3(1)[axis - 'x']) * rotation;
    return rotation;
}

// Blends the two targets on either side of `percent`, or goes on past the outermost two. The base mesh stands at 0.
void append_weights(const std::vector<double>& full_at, double percent, std::vector<double>& weights) {
    std::vector<std::pair<double, std::size_t>> stops{{0, full_at.size()}};
    for (std::size_t i = 0; i < full_at.size(); ++i) stops.emplace_back(full_at[i], i);
    std::sort(stops.begin(), stops.end());
    std::vector<double> own(stops.size());
    if (stops.size() > 1) {
        const auto high =
            std::find_if(stops.begin() + 1, stops.end() - 1, [&](auto stop) { return stop.first >= percent; });
        const double span = high->first - high[-1].first;
        own[high->second] = span > 0 ? (percent - high[-1].first) / span : 0;
        own[high[-1].second] = span > 0 ? 1 - own[high->second] : 0;
    }
    weights.insert(weights.end(), own.begin(), own.end() - 1);
}

}  // namespace

NodeSettings::NodeSettings(const Object& model)
    : has_rotation_space(model.number("RotationActive") != 0 && model.number("RotationSpaceForLimitOnly") != 1) {
    for (int i = 0; i < visibility; ++i)
        values.at(i) = model.vector(names.at(i)).value_or(glm::dvec3(i == scaling ? 1 : 0));
    values[visibility] = glm::dvec3(model.number("Visibility").value_or(1));
    if (const double order = model.number("RotationOrder").value_or(0); has_rotation_space && order > 0 && order < 6)
        rotation_order = int(order);
}

glm::dquat NodeSettings::turn(glm::dvec3 degrees) const {
    return euler_rotation(degrees, rotation_order);
}

// T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹, with the offsets and pivots folded into the translation.
NodePose NodeSettings::pose() const {
    glm::dquat whole = turn(values[rotation]) * layered_rotation;
    if (has_rotation_space)
        whole = euler_rotation(values[pre_rotation]) * whole * glm::inverse(euler_rotation(values[post_rotation]));
    const glm::dvec3 scaled_origin = values[scaling_offset] + values[scaling_pivot] * (1.0 - values[scaling]);
    return {values[translation] + values[rotation_offset] + values[rotation_pivot] +
                whole * (scaled_origin - values[rotation_pivot]),
            whole, values[scaling]};
}

glm::dmat4 geometric_transform(const Object& model) {
    return NodePose{model.vector("GeometricTranslation").value_or(glm::dvec3(0)),
                    euler_rotation(model.vector("GeometricRotation").value_or(glm::dvec3(0))),
                    model.vector("GeometricScaling").value_or(glm::dvec3(1))}
        .local();
}

void Rig::apply(const Values& values, std::vector<NodePose>& poses) const {
    std::vector<bool> is_visible;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Entry& entry = entries[i];
        poses[entry.node] = values.nodes[i].pose();
        is_visible.push_back(values.nodes[i].values[NodeSettings::visibility].x > 0 &&
                             (!entry.visibility_parent || is_visible[*entry.visibility_parent]));
        for (const auto& [node, channels] : entry.meshes) {
            poses[node].is_visible = is_visible.back();
            poses[node].weights.clear();
            for (const std::size_t channel : channels)
                append_weights(full_at[channel], values.percents[channel], poses[node].weights);
        }
    }
}

}  // namespace tintype::fbx
