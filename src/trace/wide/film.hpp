#if defined(TINTYPE_WIDE_FILM) == defined(HWY_TARGET_TOGGLE)
#ifdef TINTYPE_WIDE_FILM
#undef TINTYPE_WIDE_FILM
#else
#define TINTYPE_WIDE_FILM
#endif

#include "trace/wide/development.hpp"
#include "trace/wide/row_tracer.hpp"

#include <thread>

HWY_BEFORE_NAMESPACE();
namespace tintype::trace::HWY_NAMESPACE {

class WideFilm final : public Film {
public:
    explicit WideFilm(FilmSettings settings) : settings_(std::move(settings)), rows_(settings_.size.y) {}

    void learn(glm::ivec2 size, int paths, const FragmentSource& fragments, const LitShapes& shapes) override {
        const FilmSettings lesson{.size = size,
                                  .paths = paths,
                                  .is_lightmap = settings_.is_lightmap,
                                  .seed = settings_.seed + 0x51ED + added_};
        cache_ = {};
        // The rows are learnt in their order, whichever thread traced them.
        const int rows_at_once = std::max(32768 / (size.x * paths), thread_budget());
        for (int first = 0; first < size.y; first += rows_at_once) {
            std::vector<std::vector<RadianceCache::Visit>> rows(std::min(rows_at_once, size.y - first));
            for_each_row(int(rows.size()), [&](int i) HWY_ATTR {
                std::vector<PathTracer::Visit> visits;
                Row row;
                RowTracer({lesson, shapes, cache_, fragments, nullptr, 0, nullptr, false, &visits}, row, first + i)
                    .run();
                rows[i].reserve(visits.size());
                for (const PathTracer::Visit& visit : visits) {
                    const auto all = get_lane<glm::vec3>(row.sums[diffuse_paths][visit.slot / lanes].light.indirect,
                                                         int(visit.slot % lanes));
                    if (trace::max_component(visit.light + visit.throughput) < 1e15F)
                        rows[i].push_back({visit.key, visit.throughput, all - visit.light});
                }
            });
            for (const auto& visits : rows) cache_.learn(visits);
        }
        cache_.finish();
    }

    void add(const ImageF* drawn, const FragmentSource& fragments, const LitShapes& shapes) override {
        if (!plan_ && !settings_.paths && shapes.needs_paths()) make_plan(drawn, fragments, shapes);
        const Exposure exposure{settings_, shapes, cache_, fragments, drawn, added_++, plan_ ? &*plan_ : nullptr};
        for_each_row(settings_.size.y, [&](int y) HWY_ATTR { RowTracer(exposure, rows_[y], y).run(); });
    }

    ImageF develop() const override { return Development(rows_, settings_, added_).run(); }

private:
    void for_each_row(int rows, const std::function<void(int)>& body) const {
        const std::thread::id caller = std::this_thread::get_id();
        parallel_for(rows, 1, [&](int row, int) {
            body(row);
            if (std::this_thread::get_id() == caller) settings_.keep_alive();
        });
    }

    void make_plan(const ImageF* drawn, const FragmentSource& fragments, const LitShapes& shapes) {
        PathPlan& plan = plan_.emplace(settings_);
        FilmSettings pilot = settings_;
        pilot.samples = 1;
        pilot.seed = ~settings_.seed;
        const Exposure exposure{pilot, shapes, cache_, fragments, drawn, 0, nullptr, true};
        for_each_row(plan.block_rows(), [&](int block_row) HWY_ATTR {
            for (int y = std::max(plan.first_row(block_row), 0);
                 y < std::min(plan.first_row(block_row + 1), settings_.size.y); ++y) {
                Row row;
                RowTracer(exposure, row, y).run();
                for (int x = 0; x < settings_.size.x; x += lanes) add_to_plan(row, {x, y});
            }
        });
        plan.finish(settings_);
    }

    void add_to_plan(const Row& row, glm::ivec2 first) {
        struct Kind {
            Float count, albedo;
            Vec4 light;
            Float squares, rays;
        };
        struct {
            std::array<Kind, path_kinds> kinds;
            Float brightness, coverage;
        } pilot{};
        const Pixels& pixels = row.pixels[first.x / lanes];
        pilot.brightness = row.brightness(first.x / lanes);
        pilot.coverage = only((pixels.weight > 0) | (pilot.brightness > 0), 1);
        for (int kind = 0; kind < path_kinds; ++kind) {
            if (row.sums.at(kind).empty()) continue;
            const Sums& sums = row.sums.at(kind)[first.x / lanes * 2];
            const Seen seen = kind == specular_paths ? row.seen[first.x / lanes * 2] : Seen{};
            const Vec4 light{sums.light.direct + sums.light.indirect, seen.transparency},
                mean = mean_of(light, sums.weight);
            const Mask has_path = is_positive(sums.weight) & is_finite(mean.xyz);
            assign(pilot.kinds.at(kind), has_path,
                   {1, mean_component(sums.weight), mean, squared_length(mean),
                    kind == shadow_paths ? Float(1) : sums.light.rays});
        }
        for (int lane = 0; lane < std::min(lanes, settings_.size.x - first.x); ++lane)
            plan_->pilot_at({first.x + lane, first.y}).add(get_lane<PathPlan::Pilot>(pilot, lane));
    }

    FilmSettings settings_;
    int added_ = 0;
    std::vector<Row> rows_;
    RadianceCache cache_;
    std::optional<PathPlan> plan_;
};

inline std::unique_ptr<Film> make_film(FilmSettings settings) {
    return std::make_unique<WideFilm>(std::move(settings));
}

}  // namespace tintype::trace::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
