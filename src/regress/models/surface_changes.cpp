#include "regress/models/surface_changes.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "regress/models/element_set.hpp"

#include <fmt/core.h>

#include <deque>
#include <numeric>

namespace tintype {
namespace {

const char* element_noun(int corner_count) {
    return corner_count == 3 ? "triangle" : corner_count == 2 ? "line" : "point";
}

// What is wrong with the elements of one kind in one part.
struct PartFindings {
    struct Finding {
        std::int64_t count = 0;
        double worst = 0;
    };

    std::array<Finding, 2> apart{};  // Old elements that are far from the new surface, and the reverse.
    std::array<Finding, aspect_count> aspects{};
    std::array<bool, aspect_count> is_between_twins{};
};

std::string aspect_text(Aspect aspect, double worst) {
    const double degrees = glm::degrees(2 * std::asin(std::min(worst / 2, 1.0)));
    switch (aspect) {
    case Aspect::facing: return "the front and back are swapped";
    case Aspect::normals: return fmt::format("normals differ by up to {:.3g}°", degrees);
    case Aspect::tangents: return fmt::format("tangents differ by up to {:.3g}°", degrees);
    case Aspect::coordinates: return fmt::format("texture coordinates differ by up to {:.3g}", worst);
    case Aspect::colors: return fmt::format("vertex colours differ by up to {:.3g}", worst);
    case Aspect::weights: return fmt::format("joints or weights differ by up to {:.3g}", worst);
    case Aspect::morphs: return fmt::format("morph targets differ by up to {:.3g} m", worst);
    case Aspect::morph_shading: return fmt::format("the normals of morph targets differ by up to {:.3g}°", degrees);
    }
    return {};
}

class SurfaceMatcher {
public:
    explicit SurfaceMatcher(const ScenePair& scenes)
        : scenes_(scenes),
          leniency_(scenes.leniency), pieces_{scenes.before.visible_pieces(), scenes.after.visible_pieces()},
          unit_(tolerance_unit::share * scenes.before.side().size),
          wants_probes_(scenes.is_at_rest && !scenes.before.side().model.clips.empty()) {}

    SurfaceChanges run() {
        set_aside_equal_pieces();
        for (const int side : {0, 1})
            for (std::uint32_t number = 0; number < sets_[side].size(); ++number)
                if (!sets_[side].is_matched[number]) check(side, number);
        describe_parts();
        for (int corner_count = 1; corner_count <= 3 && !result_.has_other_shape; ++corner_count)
            check_losses(corner_count);
        describe_pairs();
        return std::move(result_);
    }

private:
    struct Pairing {
        PiecePair pair;
        Probes probes;
        bool is_used = false, is_probed = false;
    };

    // How well an element of the other side fits. The lesser is better.
    struct Fit {
        Pairing* pairing = nullptr;
        Excesses excesses{};

        std::pair<int, double> rank() const {
            if (pairing == nullptr) return {std::numeric_limits<int>::max(), 0};
            return {std::ranges::count_if(excesses, [](double excess) { return excess > 0; }) +
                        (pairing->pair.material_changes().empty() ? 0 : 1),
                    std::accumulate(excesses.begin(), excesses.end(), 0.0)};
        }
        bool is_perfect() const { return rank().first == 0; }
    };

    // The area or length of the elements that lie on the other surface, but have no twin there.
    struct Cover {
        double measure = 0, margin = 0;
        std::string_view part{};
    };

    Pairing& pairing(const Piece& before, const Piece& after) {
        const std::pair key(&before, &after);
        auto found = pairings_.find(key);
        if (found == pairings_.end())
            found = pairings_.emplace(key, Pairing{{scenes_, before, after}, {before, after}}).first;
        return found->second;
    }

    std::string piece_key(const PosedScene& scene, const Piece& piece) {
        const auto hash_of = [&](const MeshPtr& mesh) {
            std::string& hash = hashes_[mesh.get()];
            return hash.empty() ? hash = mesh->contents_hash() : hash;
        };
        std::string key = hash_of(piece.primitive->mesh) + hash_of(piece.mesh);
        const glm::dmat4 matrix = piece.matrix + 0.0;  // Without negative zeros.
        key.append(reinterpret_cast<const char*>(&matrix), sizeof matrix);
        for (std::size_t i = 0; piece.skin != nullptr && i < piece.skin->joints.size(); ++i)
            key += fmt::format(" {}", scene.side().joint_ids[piece.skin->joints[i]]);
        return content_hash(key);
    }

    // Most of an edited model is stored as before, and needs no search.
    void set_aside_equal_pieces() {
        std::map<std::string, std::deque<const Piece*>> candidates;
        for (const Piece& piece : pieces_[1]) candidates[piece_key(scenes_.after, piece)].push_back(&piece);
        std::array<std::vector<const Piece*>, 2> rest;
        bool is_in_order = pieces_[0].size() == pieces_[1].size();
        result_.has_same_nodes = true;
        for (const Piece& piece : pieces_[0]) {
            std::deque<const Piece*>& twins = candidates[piece_key(scenes_.before, piece)];
            // If several lie in one place, the search tells by their materials which belong together.
            const PiecePair* pair = twins.empty() ? nullptr : &pairing(piece, *twins.front()).pair;
            if (pair == nullptr || !pair->reads_maps_alike() ||
                (twins.size() > 1 && !pair->material_changes().empty())) {
                rest[0].push_back(&piece);
                is_in_order = false;
                continue;
            }
            const Piece& twin = *twins.front();
            twins.pop_front();
            is_in_order = is_in_order && &piece - pieces_[0].data() == &twin - pieces_[1].data();
            result_.has_same_nodes = result_.has_same_nodes && piece.id.node == twin.id.node;
            Pairing& both = pairing(piece, twin);
            both.is_used = both.is_probed = true;
            for (std::uint32_t i = 0; wants_probes_ && i < piece.mesh->positions.size(); ++i) both.probes.offer(i, i);
        }
        for (const auto& [key, twins] : candidates) rest[1].insert(rest[1].end(), twins.begin(), twins.end());
        std::ranges::sort(rest[1]);
        result_.has_same_nodes = result_.has_same_nodes && is_in_order;
        if (!is_in_order) leniency_.leave_to_pictures();
        const glm::dvec3 centre = rest[0].empty() ? glm::dvec3(0) : rest[0][0]->position(0);
        for (const int side : {0, 1}) sets_.emplace_back(std::move(rest.at(side)), centre, leniency_);
    }

    Allowance allowance(const Element& a, const Element& b) const {
        return {a.piece->noise + b.piece->noise, a.rounding + b.rounding, unit_,
                coarse::share * scenes_.before.side().size};
    }
    double reach_of(const Element& element) const {
        return leniency_.limit({element.piece->noise, element.rounding, unit_});
    }

    void compare_points(int side, Fit& fit, const SurfacePoint& own, const SurfacePoint& other) {
        const SurfacePoint &before = side == 0 ? own : other, &after = side == 0 ? other : own;
        if (fit.pairing == nullptr) fit.pairing = &pairing(*before.element.piece, *after.element.piece);
        fit.pairing->pair.compare(before, after, fit.excesses);
    }

    struct Twin {
        Fit fit{};
        std::uint32_t number = 0;
        std::array<std::uint32_t, 3> vertices{};
    };

    // The element that has the same corners, in any order.
    Twin find_twin(int side, const Element& own) {
        const int count = own.corner_count;
        Twin best;
        sets_[1 - side].near_centres(own.centre(), reach_of(own), [&](const Element& other, std::uint32_t number) {
            for (int order = 0; other.corner_count == count && order < (count == 3 ? 6 : count); ++order) {
                const auto partner = [&](int k) { return (order < 3 ? order + k : order + 3 - k) % count; };
                double distance = 0;
                for (int k = 0; k < count; ++k)
                    distance = std::max(distance, glm::distance(own.corners[k], other.corners[partner(k)]));
                if (!leniency_.allows(distance, allowance(own, other))) continue;
                Twin twin{.number = number};
                twin.fit.excesses[std::size_t(Aspect::facing)] = order < 3 ? 0 : 1;
                for (int k = 0; k < count; ++k) {
                    compare_points(side, twin.fit, {own, glm::dmat3(1)[k]}, {other, glm::dmat3(1)[partner(k)]});
                    twin.vertices[k] = other.vertices[partner(k)];
                }
                if (twin.fit.rank() < best.fit.rank()) best = twin;
                if (best.fit.is_perfect()) return true;
            }
            return false;
        });
        return best;
    }

    Fit fit_on_surface(int side, const Element& own, glm::dvec3 shares) {
        const glm::dvec3 point = own.at(shares);
        Fit best;
        sets_[1 - side].near_boxes(point, reach_of(own), [&](const Element& other, std::uint32_t) {
            if (other.corner_count != own.corner_count) return false;
            const glm::dvec3 nearest = other.nearest(point);
            if (!leniency_.allows(glm::distance(other.at(nearest), point), allowance(own, other))) return false;
            const double limit = leniency_.limit(allowance(own, other)), width = other.width();
            Fit fit;
            if (std::min(width, own.width()) > 2 * limit && glm::dot(own.area_vector(), other.area_vector()) < 0)
                fit.excesses[std::size_t(Aspect::facing)] = 1;
            compare_points(side, fit, {own, shares}, {other, nearest, width > limit ? limit / width : 1});
            if (fit.rank() < best.rank()) best = fit;
            return best.is_perfect();
        });
        return best;
    }

    // Raises `worst` to the point's distance from the other surface.
    void measure_distance(int side, glm::dvec3 point, double& worst) {
        double distance = std::numeric_limits<double>::max();
        sets_[1 - side].near_boxes(point, distance, [&](const Element& other, std::uint32_t) {
            distance = std::min(distance, glm::distance(other.at(other.nearest(point)), point));
            return distance <= worst;
        });
        if (distance < std::numeric_limits<double>::max()) worst = std::max(worst, distance);
    }

    void check(int side, std::uint32_t number) {
        const Element own = sets_[side][number];
        // An exporter may drop what has no width, or what its rounding leaves without one.
        const bool is_degenerate = own.width() <= own.piece->noise;
        const Twin twin = find_twin(side, own);
        if (is_degenerate && !twin.fit.is_perfect()) return;
        if (twin.fit.pairing == nullptr) return check_against_surface(side, own);
        if (!twin.fit.is_perfect() && may_be_dropped(side, own)) return;
        if (side == 1 && sets_[1].count(own.corner_count) > sets_[0].count(own.corner_count) && !may_collapse(1, own))
            ++repeated_.at(own.corner_count);
        sets_[1 - side].is_matched[twin.number] = true;
        record(side, own, twin.fit, true);
        for (int k = 0; wants_probes_ && !is_degenerate && k < own.corner_count; ++k) {
            twin.fit.pairing->is_probed = true;
            twin.fit.pairing->probes.offer(side == 0 ? own.vertices[k] : twin.vertices[k],
                                           side == 0 ? twin.vertices[k] : own.vertices[k]);
        }
    }

    bool may_be_dropped(int side, const Element& own) {
        return sets_[1 - side].count(own.corner_count) < sets_[side].count(own.corner_count) && may_collapse(side, own);
    }

    bool may_collapse(int side, const Element& own) {
        bool is_thin = own.width() <= own.piece->noise;
        if (is_thin || own.corner_count == 1) return is_thin;
        sets_[1 - side].near_boxes(own.centre(), reach_of(own), [&](const Element& other, std::uint32_t) {
            return is_thin = own.width() <= 2 * leniency_.limit(allowance(own, other));
        });
        return is_thin;
    }

    // The other surface may be the same one, cut into other triangles.
    void check_against_surface(int side, const Element& own) {
        static constexpr std::array<glm::dvec3, 7> samples{
            {{1, 0, 0}, {0, 1, 0}, {0.5, 0.5, 0}, {0, 0, 1}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, glm::dvec3(1.0 / 3)}};
        Fit worst;
        PartFindings::Finding* apart = nullptr;
        for (const glm::dvec3& shares : std::span(samples).first((std::size_t(1) << own.corner_count) - 1)) {
            const Fit fit = fit_on_surface(side, own, shares);
            if (fit.pairing == nullptr) {
                apart = &findings_[{own.piece->id.part, own.corner_count}].apart.at(side);
                measure_distance(side, own.at(shares), apart->worst);
            } else if (worst.pairing == nullptr || worst.rank() < fit.rank()) {
                worst = fit;
            }
        }
        if (apart != nullptr) {
            ++apart->count;
            return;
        }
        if (may_be_dropped(side, own)) return;
        record(side, own, worst, false);
        Cover& cover = covers_.at(own.corner_count).at(side);
        cover.measure += own.measure();
        cover.margin += (own.corner_count == 3 ? 3 * own.longest_edge() : 2) * reach_of(own);
        cover.part = own.piece->id.part;
    }

    void record(int side, const Element& own, const Fit& fit, bool has_twin) {
        fit.pairing->is_used = true;
        for (std::size_t aspect = 0; aspect < aspect_count; ++aspect) {
            if (fit.excesses.at(aspect) == 0) continue;
            PartFindings& findings = findings_[{own.piece->id.part, own.corner_count}];
            findings.is_between_twins.at(aspect) = findings.is_between_twins.at(aspect) || has_twin;
            PartFindings::Finding& finding = findings.aspects.at(aspect);
            finding.count += side == 0 || finding.count == 0 ? 1 : 0;
            finding.worst = std::max(finding.worst, fit.excesses.at(aspect));
        }
    }

    // The elements that no exporter would drop: those that have a width, and do not repeat another of their piece.
    std::size_t essential_count(int corner_count) {
        std::size_t count = 0;
        for (const Piece* piece : sets_[0].pieces()) {
            if (int(piece->mesh->topology) != corner_count) continue;
            std::vector<std::array<std::array<float, 3>, 3>> kept;
            for (std::size_t i = 0; i < element_count(*piece->mesh); ++i) {
                const Element element(*piece, i);
                if (may_collapse(0, element)) continue;
                auto& corners = kept.emplace_back();
                for (int k = 0; k < 9; ++k)
                    corners[k / 3][k % 3] = piece->mesh->positions[element.vertices[k / 3]][k % 3];
                std::ranges::sort(corners);
            }
            std::ranges::sort(kept);
            count += std::unique(kept.begin(), kept.end()) - kept.begin();
        }
        return count;
    }

    // For losses that lie between the samples, and for changes that leave the shape as it was.
    void check_losses(int corner_count) {
        const std::size_t old_count = sets_[0].count(corner_count), new_count = sets_[1].count(corner_count);
        const auto& [old, now] = covers_.at(corner_count);
        if (new_count < old_count && new_count < essential_count(corner_count))
            result_.of_parts.push_back(fmt::format("{}s lost: {}", element_noun(corner_count), old_count - new_count));
        else if (repeated_.at(corner_count) > 0)
            result_.of_parts.push_back(fmt::format("{}s repeated in one place: {}", element_noun(corner_count),
                                                   std::min(repeated_.at(corner_count), new_count - old_count)));
        else if (std::abs(old.measure - now.measure) > old.margin + now.margin && old.measure > 0 && now.measure > 0)
            result_.of_parts.push_back(fmt::format("part {}: its {} has changed by {:.3g} {}", old.part,
                                                   corner_count == 3 ? "area" : "length", now.measure - old.measure,
                                                   corner_count == 3 ? "m²" : "m"));
        else
            return;
        result_.has_other_shape = true;
    }

    void describe_parts() {
        result_.has_other_shape = std::ranges::any_of(
            findings_, [](const auto& entry) { return entry.second.apart[0].count + entry.second.apart[1].count > 0; });
        std::array<std::vector<std::string>, 3> lines;
        for (const auto& [key, findings] : findings_) {
            const auto& [old, now] = findings.apart;
            const std::string start = fmt::format("part {}: ", key.first), noun = element_noun(key.second);
            const double worst = std::max(old.worst, now.worst);
            const auto away = [&](const char* other) {
                return worst > 0 ? fmt::format(", up to {:.3g} m from the {} model", worst, other) : "";
            };
            if (old.count > 0 && now.count > 0)
                lines[0].push_back(fmt::format("{}{} moved by up to {:.3g} m", start, counted(old.count, noun), worst));
            else if (old.count > 0)
                lines[0].push_back(start + counted(old.count, noun) + " lost or moved" + away("new"));
            else if (now.count > 0)
                lines[2].push_back(start + counted(now.count, noun) + " added or moved" + away("old"));
            // What has moved may have come to lie on another place of the surface, whose attributes then differ.
            for (std::size_t aspect = 0; aspect < aspect_count; ++aspect)
                if (const auto [count, excess] = findings.aspects.at(aspect);
                    count > 0 && (findings.is_between_twins.at(aspect) || !result_.has_other_shape))
                    lines[1].push_back(start + aspect_text(Aspect(aspect), excess) + ", on " + counted(count, noun));
        }
        for (const auto& group : lines) result_.of_parts.insert(result_.of_parts.end(), group.begin(), group.end());
    }

    void describe_pairs() {
        std::set<std::string> seen;
        std::set<const Piece*> probed;
        for (const auto& [pieces, both] : pairings_) {
            if (!both.is_used) continue;
            for (const std::string& line : both.pair.material_changes())
                if (seen.insert(line).second) result_.of_materials.push_back(line);
            for (auto& materials : material_pairs(scenes_, *pieces.first, *pieces.second))
                result_.materials.insert(std::move(materials));
            if (!wants_probes_ || !both.is_probed) continue;
            result_.probes.push_back(both.probes.finish());
            probed.insert({pieces.first, pieces.second});
        }
        // Parts that are hidden at rest may appear in a clip.
        for (const PosedScene* scene : {&scenes_.before, &scenes_.after}) {
            const std::vector<Node>& nodes = scene->side().model.nodes;
            for (std::size_t i = 0; i < nodes.size(); ++i)
                if (!nodes[i].primitives.empty() && !scene->pose().is_visible(i)) result_.has_unprobed_parts = true;
        }
        const auto is_flat = [](const Piece& piece) { return piece.stretch.x == 0; };
        if (probed.size() < pieces_[0].size() + pieces_[1].size() || std::ranges::any_of(pieces_[0], is_flat))
            result_.has_unprobed_parts = true;
    }

    const ScenePair& scenes_;
    Leniency& leniency_;
    std::array<std::vector<Piece>, 2> pieces_;  // Side 0 is the old model.
    double unit_;
    bool wants_probes_;
    std::vector<ElementSet> sets_;
    std::map<const Mesh*, std::string> hashes_;
    std::map<std::pair<const Piece*, const Piece*>, Pairing> pairings_;
    std::map<std::pair<std::string_view, int>, PartFindings> findings_;
    std::array<std::array<Cover, 2>, 4> covers_{};
    std::array<std::size_t, 4> repeated_{};  // New elements whose old twin has another.
    SurfaceChanges result_;
};

}  // namespace

SurfaceChanges surface_changes(const ScenePair& scenes) {
    return SurfaceMatcher(scenes).run();
}

}  // namespace tintype
