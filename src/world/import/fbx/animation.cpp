#include "world/import/fbx/animation.hpp"

#include "world/import/fbx/curve.hpp"

#include <algorithm>
#include <set>

namespace tintype::fbx {
namespace {

// Up to three curves. A component without one has its default.
struct CurveNode {
    std::array<std::shared_ptr<const Curve>, 3> curves{};
    std::array<std::optional<double>, 3> defaults{};

    glm::dvec3 at(double time, glm::dvec3 otherwise) const {
        for (int i = 0; i < 3; ++i)
            otherwise[i] = curves.at(i) ? curves.at(i)->at(time) : defaults.at(i).value_or(otherwise[i]);
        return otherwise;
    }
};

struct Layer {
    struct Track {
        std::size_t index;                               // In the rig.
        std::optional<NodeSettings::Property> property;  // None for a blend channel.
        std::shared_ptr<const CurveNode> value;
    };

    std::vector<Track> tracks{};
    std::shared_ptr<const CurveNode> weight{};
    double percent = 100;  // The weight, unless it is animated.
    bool is_additive = false;
    bool composes_rotations = false;  // Otherwise it adds their angles.
    bool multiplies_scales = false;

    void apply(double time, Rig::Values& values) const {
        const double share = std::clamp((weight ? weight->at(time, glm::dvec3(percent)).x : percent) / 100, 0.0, 1.0);
        const auto blend = [&](const CurveNode& source, glm::dvec3 below) {
            return is_additive ? below + source.at(time, glm::dvec3(0)) * share
                               : glm::mix(below, source.at(time, below), share);
        };
        constexpr glm::dquat no_turn(1, 0, 0, 0);
        for (const auto& [index, property, source] : tracks) {
            if (!property) {
                values.percents[index] = blend(*source, glm::dvec3(values.percents[index])).x;
                continue;
            }
            NodeSettings& node = values.nodes[index];
            glm::dvec3& value = node.values.at(*property);
            if (is_additive && property == NodeSettings::rotation && composes_rotations) {
                node.layered_rotation *= glm::slerp(no_turn, node.turn(source->at(time, glm::dvec3(0))), share);
            } else if (is_additive && ((property == NodeSettings::scaling && multiplies_scales) ||
                                       property == NodeSettings::visibility)) {
                const glm::dvec3 factor = source->at(time, glm::dvec3(1));
                if (share > 0) value *= glm::sign(factor) * glm::pow(glm::abs(factor), glm::dvec3(share));
            } else {
                value = blend(*source, value);
                if (!is_additive && property == NodeSettings::rotation)
                    node.layered_rotation = glm::slerp(node.layered_rotation, no_turn, share);
            }
        }
    }
};

// Reads each object once, however many others it is connected to.
class ClipReader {
public:
    ClipReader(const Document& document, std::shared_ptr<const Rig> rig, const RigIndices& indices)
        : document_(document), rig_(std::move(rig)), indices_(indices) {}

    std::optional<AnimationClip> read(const Object& stack) {
        std::vector<Layer> layers;
        start_ = std::numeric_limits<double>::infinity();
        end_ = -start_;
        bytes_ = 0;
        for (const Object* layer : stack.children_of_type("AnimationLayer"))
            if (layer->number("Mute") != 1 && seen_.insert(layer).second)
                layers.push_back(read_layer(*layer, layers.empty()));
        if (start_ > end_) return std::nullopt;
        const double from = stack.number("LocalStart").value_or(0), to = stack.number("LocalStop").value_or(0);
        if (to > from)
            std::tie(start_, end_) = std::pair(from / document_.ticks_per_second(), to / document_.ticks_per_second());
        auto apply = [rig = rig_, layers = std::move(layers), start = start_, end = end_](double time,
                                                                                          ModelState& state) {
            Rig::Values values = rig->rest;
            for (const Layer& layer : layers) layer.apply(std::clamp(start + time, start, end), values);
            rig->apply(values, state.poses);
        };
        return AnimationClip{.name = stack.name(), .animator = {std::move(apply), end_ - start_, bytes_}};
    }

private:
    Layer read_layer(const Object& object, bool is_base) {
        Layer layer;
        if (!is_base)
            layer = {.percent = object.number("Weight").value_or(100),
                     .is_additive = object.number("BlendMode").value_or(0) == 0,
                     .composes_rotations = object.number("RotationAccumulationMode").value_or(0) == 0,
                     .multiplies_scales = object.number("ScaleAccumulationMode").value_or(0) == 0};
        for (const auto& [child, own_property] : object.children) {
            if (!child->is("AnimationCurveNode")) continue;
            if (own_property == "Weight" && !is_base) layer.weight = read_curve_node(*child);
            if (!own_property.empty() || !seen_.insert(child).second) continue;
            for (const auto& [target, name] : child->parents) {
                const auto index = indices_.find(target);
                const auto property = std::ranges::find(NodeSettings::names, name) - NodeSettings::names.begin();
                if (index == indices_.end()) continue;
                if (target->is("Model") && property < NodeSettings::property_count)
                    layer.tracks.push_back({index->second, NodeSettings::Property(property), read_curve_node(*child)});
                if (!target->is("Model") && name == "DeformPercent")
                    layer.tracks.push_back({index->second, std::nullopt, read_curve_node(*child)});
            }
        }
        return layer;
    }

    std::shared_ptr<const CurveNode> read_curve_node(const Object& object) {
        std::shared_ptr<const CurveNode>& known = curve_nodes_[&object];
        if (known) return known;
        CurveNode node{.defaults = {object.number("d|X"), object.number("d|Y"), object.number("d|Z")}};
        for (const char* name : {"d|DeformPercent", "d|Visibility", "d|Weight"})
            if (!node.defaults[0]) node.defaults[0] = object.number(name);
        for (const auto& [child, component] : object.children) {
            if (!child->is("AnimationCurve")) continue;
            std::shared_ptr<const Curve>& curve = curves_[child];
            if (!curve) curve = std::make_shared<const Curve>(document_, *child);
            if (curve->empty()) continue;
            node.curves.at(component == "d|Y" ? 1 : component == "d|Z" ? 2 : 0) = curve;
            start_ = std::min(start_, curve->start());
            end_ = std::max(end_, curve->end());
            bytes_ += curve->bytes();
        }
        return known = std::make_shared<const CurveNode>(std::move(node));
    }

    const Document& document_;
    std::shared_ptr<const Rig> rig_;
    const RigIndices& indices_;
    std::set<const Object*> seen_;
    std::map<const Object*, std::shared_ptr<const Curve>> curves_;
    std::map<const Object*, std::shared_ptr<const CurveNode>> curve_nodes_;
    double start_ = 0, end_ = 0;  // These three sum up the curves of the clip that is being read.
    std::size_t bytes_ = 0;
};

}  // namespace

std::vector<AnimationClip> read_clips(const Document& document, const Objects& objects,
                                      const std::shared_ptr<const Rig>& rig, const RigIndices& indices) {
    ClipReader reader(document, rig, indices);
    std::vector<AnimationClip> clips;
    for (const Object* stack : objects.all())
        if (stack->is("AnimationStack"))
            if (std::optional<AnimationClip> clip = reader.read(*stack)) clips.push_back(std::move(*clip));
    return clips;
}

}  // namespace tintype::fbx
