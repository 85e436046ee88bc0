#include "regress/models/clip_changes.hpp"

#include "base/text.hpp"
#include "regress/models/fixture_changes.hpp"
#include "render/textures/maps.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

using Times = std::vector<double>;

constexpr double time_noise = 1e-4;  // In seconds. Keys are floats, or text with 4 or more decimals.

Times key_times(const AnimationClip& clip) {
    Times times;
    for (const Channel& channel : clip.channels)
        if (channel.times.size() > 1) times.insert(times.end(), channel.times.begin(), channel.times.end());
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a < time_noise; }),
                times.end());
    return times;
}

// The frames of a clip that has been baked at a steady rate, with those that an optimiser has left out. Between them it
// cannot follow its original. Empty for any other clip.
Times baked_frames(const Times& keys) {
    constexpr double longest_frame = 0.1, most_frames = 1e6;
    double frame = longest_frame + time_noise;
    for (std::size_t i = 1; i < keys.size(); ++i) frame = std::min(frame, keys[i] - keys[i - 1]);
    if (keys.size() < 2 || frame >= longest_frame + time_noise || keys.back() - keys[0] > frame * most_frames)
        return {};
    Times frames{keys[0]};
    for (std::size_t i = 1; i < keys.size(); ++i) {
        const double gap = keys[i] - keys[i - 1], count = std::round(gap / frame);
        if (std::abs(gap / count - frame) > 0.01 * frame) return {};
        for (int k = int(count) - 1; k >= 0; --k) frames.push_back(keys[i] - gap * k / count);
    }
    return frames;
}

Times spread_over(double duration, int count) {
    Times times(count + 1);
    for (int i = 0; i <= count; ++i) times[i] = duration * i / count;
    return times;
}

template <class Value>
std::vector<Value> thinned(const std::vector<Value>& values, std::size_t most) {
    if (values.size() <= most) return values;
    std::vector<Value> kept(most);
    for (std::size_t i = 0; i < most; ++i) kept[i] = values[i * (values.size() - 1) / (most - 1)];
    return kept;
}

double angle_between(glm::dquat a, glm::dquat b) {
    const glm::dquat turn = glm::normalize(a) * glm::conjugate(glm::normalize(b));
    return 2 * std::atan2(glm::length(glm::dvec3(turn.x, turn.y, turn.z)), std::abs(turn.w));
}

// In radians, in the parent's units, as a share of the scale, or in weight.
double value_distance(Channel::Target target, std::span<const double> a, std::span<const double> b) {
    if (target == Channel::Target::rotation) return angle_between(from_xyzw(a), from_xyzw(b));
    double distance = 0;
    for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
        distance = std::max(distance, std::abs(a[i] - b[i]) /
                                          (target == Channel::Target::scale ? std::max(std::abs(a[i]), 1e-30) : 1));
    return target == Channel::Target::translation ? 2 * rounding_radius * distance : distance;
}

// What a clip's own file, and baking it anew, may do to one channel.
class ChannelError {
public:
    ChannelError(const Channel& channel, const NodePose& rest, bool is_rebaked)
        : channel_(channel), is_rebaked_(is_rebaked) {
        if (!is_rebaked) return;
        // gltfpack takes a channel as constant, and a constant as the pose at rest, within these limits.
        constexpr std::array limits{2 * rounding_radius * 1e-4, 0.1 * tolerance_unit::angle, 1e-3, 1e-3};
        const double limit = limits.at(std::size_t(channel.target));
        const std::vector<double> first = channel.sample(0);
        for (std::size_t i = 0; i < channel.times.size() && stillness_ <= limit; ++i)
            stillness_ = std::max(stillness_, value_distance(channel.target, first, channel.sample(channel.times[i])));
        const glm::dvec3 t = rest.translation, s = rest.scale;
        const glm::dquat r = rest.rotation;
        const std::array<std::vector<double>, 4> at_rest{
            {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {s.x, s.y, s.z}, rest.weights}};
        const double offset = value_distance(channel.target, first, at_rest.at(std::size_t(channel.target)));
        stillness_ = stillness_ > limit ? 0 : stillness_ + (offset > limit ? 0 : offset);
    }

    void add_to(NodeError& error, double time) const {
        switch (channel_.target) {
        case Channel::Target::translation: error.shift += rounding_radius * channel_.step + stillness_; break;
        case Channel::Target::rotation: error.turn += 2 * channel_.step + stillness_ + blend_error(time); break;
        case Channel::Target::weights: error.weight += channel_.step / 2 + stillness_; break;
        case Channel::Target::scale:
            const double scale = channel_.step > 0 ? std::abs(std::ranges::max(channel_.sample(time))) : 0;
            error.turn += stillness_ + (scale > 0 ? std::min(channel_.step / 2 / scale, 1.0) : 0);
        }
    }

private:
    // Editors blend quaternions component by component, where glTF turns at a steady speed.
    double blend_error(double time) const {
        const auto next = std::ranges::upper_bound(channel_.times, float(time));
        if (!is_rebaked_ || channel_.interpolation != Channel::Interpolation::linear ||
            next == channel_.times.begin() || next == channel_.times.end())
            return 0;
        const glm::dquat from = from_xyzw(channel_.sample(next[-1])), to = from_xyzw(channel_.sample(*next));
        const double share = (time - next[-1]) / (*next - next[-1]);
        return angle_between(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share),
                             glm::slerp(from, to, share));
    }

    const Channel& channel_;
    bool is_rebaked_;
    double stillness_ = 0;
};

class PlayedClip {
public:
    PlayedClip(ComparedModel& side, const AnimationClip& clip, bool is_rebaked) : side_(side), clip_(clip) {
        for (const Channel& channel : clip.channels)
            errors_.emplace_back(channel, side.model.nodes[channel.node].rest, is_rebaked);
    }

    PosedScene at(double time) const {
        PosedScene scene(side_, &clip_, time);
        std::vector<NodeError> own(side_.model.nodes.size());
        for (std::size_t i = 0; i < errors_.size(); ++i) errors_[i].add_to(own[clip_.channels[i].node], time);
        scene.set_errors(own);
        return scene;
    }

private:
    ComparedModel& side_;
    const AnimationClip& clip_;
    std::vector<ChannelError> errors_;
};

class ClipComparison {
public:
    ClipComparison(const ScenePair& at_rest, const SurfaceChanges& surfaces, const AnimationClip& before,
                   const AnimationClip& after)
        : at_rest_(at_rest), surfaces_(surfaces), before_(before), after_(after), leniency_(at_rest.leniency),
          old_keys_(key_times(before)), new_keys_(key_times(after)),
          old_(at_rest.before.side(), before, !has_same_keys() || is_quantized(after)),
          new_(at_rest.after.side(), after, !has_same_keys() || is_quantized(before)) {}

    std::string run() {
        const auto has_cubic = [](const AnimationClip& clip) {
            return std::ranges::count(clip.channels, Channel::Interpolation::cubic, &Channel::interpolation) > 0;
        };
        std::vector<Times> choices;
        double frame = 0;
        if (!has_same_keys() || has_cubic(before_) != has_cubic(after_)) {
            for (const Times* keys : {&new_keys_, &old_keys_}) {
                Times frames = baked_frames(*keys);
                if (frames.empty()) continue;
                frame = std::max(frame, frames[1] - frames[0]);
                frames.insert(frames.begin(), 0);
                choices.push_back(std::move(frames));
            }
        }
        if (choices.empty()) choices.push_back(keys_and_times_between());

        const std::string motion = change_at(choices[0]);
        const bool moves_alike = motion.empty() || (choices.size() > 1 && change_at(choices[1]).empty());
        std::vector<std::string> changes;
        // gltfpack leaves a clip that never moves a single key.
        const bool is_still = new_keys_.empty() && !after_.animator.apply && moves_alike;
        if (!is_still && std::abs(after_.duration() - before_.duration()) > frame + time_noise)
            changes.push_back(fmt::format("length {:.4g} s, was {:.4g} s", after_.duration(), before_.duration()));
        if (!moves_alike) changes.push_back(motion);
        if (const std::string text = material_change(); !text.empty()) changes.push_back(text);
        return join(changes, "; ");
    }

private:
    static bool is_quantized(const AnimationClip& clip) {
        return std::ranges::any_of(clip.channels, [](const Channel& channel) { return channel.step > 0; });
    }

    bool has_same_keys() const {
        return std::ranges::equal(old_keys_, new_keys_,
                                  [](double a, double b) { return std::abs(a - b) < time_noise; });
    }

    // Two times between keys, because some curves agree halfway.
    Times keys_and_times_between() const {
        Times times = spread_over(before_.duration(), before_.animator.apply || after_.animator.apply ? 128 : 1);
        std::ranges::set_union(old_keys_, new_keys_, std::back_inserter(times));
        std::ranges::sort(times);
        for (std::size_t i = 1, count = times.size(); i < count; ++i)
            for (const double share : {0.25, 0.75})
                if (times[i] - times[i - 1] > 4 * time_noise) times.push_back(glm::mix(times[i - 1], times[i], share));
        std::ranges::sort(times);
        return times;
    }

    struct Gap {
        double distance = 0;  // 0 if it is allowed.
        std::string text{};
        bool is_certain = false;
        double old_time = 0, time = 0;
    };

    Gap gap_between(double old_time, double time) {
        const PosedScene old = old_.at(old_time), now = new_.at(time);
        Gap gap{.old_time = old_time, .time = time};
        const auto certain = [&](std::string text) {
            return Gap{std::numeric_limits<double>::max(), std::move(text), true, old_time, time};
        };
        if (const auto changes = fixture_changes(old, now, leniency_); !changes.empty() && has_same_fixtures_)
            return certain(changes[0]);
        for (const auto& [first, second] : surfaces_.probes) {
            const bool is_visible = old.pose().is_visible(first.id.node);
            if (is_visible != now.pose().is_visible(second.id.node))
                return certain(fmt::format("part {} is {}", first.id.part, is_visible ? "hidden" : "shown"));
            if (!is_visible) continue;
            const Piece a = old.place(first.id, first.points), b = now.place(second.id, second.points);
            for (std::uint32_t i = 0; i < a.mesh->positions.size(); ++i) {
                const double distance = glm::distance(a.position(i), b.position(i));
                const Allowance allowance{a.noise + b.noise, a.rounding_at(i) + b.rounding_at(i),
                                          tolerance_unit::share * old.side().size};
                if (distance <= gap.distance || leniency_.allows(distance, allowance)) continue;
                gap.distance = distance;
                gap.text = fmt::format("part {} is off by {:.3g} m", first.id.part, distance);
            }
        }
        return gap;
    }

    // A jump may lie on either side of a rounded time.
    Gap gap_at(double time) {
        Gap gap = gap_between(time, time);
        for (const double shift : {time_noise, -time_noise})
            if (gap.distance > 0)
                if (Gap other = gap_between(time + shift, time); other.distance < gap.distance / 2)
                    gap = std::move(other);
        return gap;
    }

    std::vector<std::string> whole_surface_changes(double old_time, double time) {
        const PosedScene old = old_.at(old_time), now = new_.at(time);
        return surface_changes({old, now, at_rest_.materials, leniency_, false}).of_parts;
    }

    // Parts that lie together at rest may have been paired wrongly, so the whole surface confirms what probes find.
    std::string change_at(const Times& times) {
        constexpr std::size_t most_whole = 6, most_work = 2'000'000;
        std::size_t work = at_rest_.before.side().model.nodes.size() + 1;
        for (const auto& probe : surfaces_.probes) work += probe[0].points->positions.size();
        std::vector<Gap> gaps, all;
        for (const double time : thinned(times, std::max<std::size_t>(most_work / work, 16))) {
            all.push_back(gap_at(time));
            if (all.back().distance > 0) gaps.push_back(all.back());
        }
        std::ranges::stable_sort(gaps, std::greater(), &Gap::distance);
        const bool differs_at_rest = !surfaces_.of_parts.empty();
        const auto at = [](const Gap& gap, const std::string& text) {
            return fmt::format("at {:.3g} s, {}", gap.time, text);
        };
        for (const Gap& gap : thinned(gaps, most_whole))
            if (gap.is_certain || differs_at_rest || !whole_surface_changes(gap.old_time, gap.time).empty())
                return at(gap, gap.text);
        if (!surfaces_.has_unprobed_parts || differs_at_rest) return {};
        for (const Gap& gap : thinned(all, most_whole))
            if (const auto changes = whole_surface_changes(gap.old_time, gap.time); !changes.empty())
                return at(gap, changes[0]);
        return {};
    }

    std::string material_change() {
        if ((!before_.animator.apply && !after_.animator.apply) || !surfaces_.of_materials.empty()) return {};
        for (const double time : spread_over(before_.duration(), 64)) {
            const PosedScene old = old_.at(time), now = new_.at(time);
            for (const auto& [first, second] : surfaces_.materials) {
                const Material &a = *old.pose().material(first), &b = *now.pose().material(second);
                if (&a == first.get() && &b == second.get()) continue;
                std::vector<std::string> changes = material_value_changes(a, b, leniency_);
                add_map_motions(changes, shared_maps(*first, *second), shared_maps(a, b));
                if (!changes.empty()) return fmt::format("at {:.3g} s, material {}: {}", time, a.name, changes[0]);
            }
        }
        return {};
    }

    void add_map_motions(std::vector<std::string>& changes, const std::vector<SharedMap>& at_rest,
                         const std::vector<SharedMap>& posed) {
        const auto motion = [](const Texture* from, const Texture* to) {
            const glm::dmat3 start(uv_matrix(*from));
            return glm::dmat3(uv_matrix(*to)) * (glm::determinant(start) != 0 ? glm::inverse(start) : glm::dmat3(1));
        };
        for (const SharedMap& map : posed) {
            const auto rest = std::ranges::find(at_rest, map.key, &SharedMap::key);
            if (rest == at_rest.end()) continue;
            const glm::dmat3 gap = motion(rest->before, map.before) - motion(rest->after, map.after);
            const double distance = glm::length(gap[0]) + glm::length(gap[1]) + glm::length(gap[2]);
            if (!leniency_.allows(distance, {1e-4, 0, tolerance_unit::share}))
                changes.push_back(fmt::format("{} is off by {:.3g}", map.key, distance));
        }
    }

    const ScenePair& at_rest_;
    const SurfaceChanges& surfaces_;
    const AnimationClip &before_, &after_;
    Leniency leniency_;  // A copy, because the pictures show no clip.
    Times old_keys_, new_keys_;
    PlayedClip old_, new_;
    bool has_same_fixtures_ = fixture_changes(at_rest_.before, at_rest_.after, leniency_).empty();
};

bool have_equal_rigs(const Model& a, const Model& b) {
    const auto node = [](const Node& of) {
        return std::tie(of.children, of.rest.translation, of.rest.rotation, of.rest.scale, of.rest.matrix,
                        of.rest.weights, of.skin, of.instances, of.inheritance, of.camera);
    };
    const auto skin = [](const Skin& of) { return std::tie(of.joints, of.inverse_binds, of.model_to_node); };
    return std::ranges::equal(a.nodes, b.nodes, {}, node, node) && std::ranges::equal(a.skins, b.skins, {}, skin, skin);
}

bool have_equal_channels(const AnimationClip& a, const AnimationClip& b) {
    const auto channel = [](const Channel& of) {
        return std::tie(of.node, of.target, of.interpolation, of.times, of.values);
    };
    return !a.animator.apply && !b.animator.apply && std::ranges::equal(a.channels, b.channels, {}, channel, channel);
}

// By name. A clip that had none takes the first that is left.
std::vector<std::optional<std::size_t>> pair_clips(const Model& before, const Model& after) {
    std::vector<std::optional<std::size_t>> partners(before.clips.size());
    std::multimap<std::string_view, std::size_t> by_name;
    std::set<std::size_t> free;
    for (std::size_t i = 0; i < after.clips.size(); ++i) {
        by_name.emplace(after.clips[i].name, i);
        free.insert(i);
    }
    for (std::size_t i = 0; i < partners.size(); ++i) {
        const auto found = by_name.lower_bound(before.clips[i].name);
        if (found == by_name.end() || found->first != before.clips[i].name) continue;
        partners[i] = found->second;
        free.erase(found->second);
        by_name.erase(found);
    }
    for (std::size_t i = 0; i < partners.size() && !free.empty(); ++i)
        if (!partners[i] && before.clips[i].name.empty()) partners[i] = free.extract(free.begin()).value();
    return partners;
}

}  // namespace

std::vector<std::string> clip_changes(const ScenePair& at_rest, const SurfaceChanges& surfaces) {
    const Model &before = at_rest.before.side().model, &after = at_rest.after.side().model;
    const bool is_same_rig = surfaces.has_same_nodes && have_equal_rigs(before, after) &&
                             std::ranges::all_of(before.nodes, [](const Node& node) { return node.rest.is_visible; });
    const std::vector<std::optional<std::size_t>> partners = pair_clips(before, after);
    std::vector<std::string> changes, lost;
    for (std::size_t i = 0; i < partners.size(); ++i) {
        const AnimationClip& old = before.clips[i];
        const std::string name = old.name.empty() ? fmt::format("number {}", i) : old.name;
        if (!partners[i]) lost.push_back(name);
        if (!partners[i] || (is_same_rig && have_equal_channels(old, after.clips[*partners[i]]))) continue;
        const std::string text = ClipComparison(at_rest, surfaces, old, after.clips[*partners[i]]).run();
        if (!text.empty()) changes.push_back(fmt::format("clip {}: {}", name, text));
    }
    if (!lost.empty()) changes.insert(changes.begin(), "clips lost: " + join(lost, ", "));
    return changes;
}

}  // namespace tintype
