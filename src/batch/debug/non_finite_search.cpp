#include "batch/debug/non_finite_search.hpp"

#include "base/hash.hpp"
#include "batch/debug/trace_text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

using Finding = NonFiniteFinder::Finding;

// Finds the findings' fates by experiment: it draws the job with finite numbers in place of some of their values.
class FateJudge {
public:
    FateJudge(const ActiveJob& active, const NonFiniteSearch& search, bool checks_positions)
        : fates(search.finder->findings.size()), active_(active), finder_(*search.finder),
          original_(summary_of(search.rendering)), checks_positions_(checks_positions) {}

    std::vector<Fate> fates;

    bool leaves_image_unexplained() const {
        return original_.non_finite > 0 && std::ranges::count(fates, Fate::reaches_image) == 0;
    }

    // The other findings keep their values throughout.
    void judge(const std::vector<std::size_t>& suspects) {
        suspects_ = suspects;
        if (suspects.size() == 1 && original_.non_finite > 0 && finder_.spirv_files.empty()) {
            fates[suspects[0]] = Fate::reaches_image;
            return;
        }
        if (finder_.passes.size() == 1 && active_.world.snapshot().instances.empty()) return judge_one_pass();
        // The finder's programs may round otherwise, so a difference from its picture shows nothing but a NaN.
        const Summary without = draw({});
        if (without != original_)
            bisect(suspects, original_.non_finite > without.non_finite ? original_ : draw(suspects));
    }

private:
    struct Summary {
        std::string hash;
        std::int64_t non_finite;

        bool operator==(const Summary&) const = default;
    };

    static Summary summary_of(const Rendering& rendering) {
        const Image8& image = rendering.encoded;
        return {hash_of(image.pixels()), rendering.non_finite_samples + (rendering.has_non_finite_position ? 1 : 0)};
    }

    // Replaces the values of all suspects but those that are kept, so that no other NaN can cover theirs.
    Summary draw(std::span<const std::size_t> kept, std::optional<glm::ivec3> pixel = {}) {
        std::vector<bool> replaced(fates.size());
        for (const std::size_t i : suspects_) replaced[i] = std::ranges::count(kept, i) == 0;
        Focus focus = finder_.focus;
        if (pixel) std::tie(focus.kind, focus.id) = std::pair(Focus::Kind::pixel, *pixel);
        const auto [known, is_new] = drawn_.try_emplace({replaced, focus.id.x, focus.id.y, samples_rows_});
        if (!is_new) return known->second;
        NonFiniteReplacer replacer(finder_, std::move(replaced), focus);
        replacer.samples_rows = samples_rows_;
        return known->second = summary_of(render_inspected(active_, replacer, {.is_test = checks_positions_}));
    }

    void set_fate(std::size_t i, const Summary& with, const Summary& without) {
        fates[i] = std::max(fates[i], with.non_finite > without.non_finite ? Fate::reaches_image
                                      : with != without                    ? Fate::affects_image
                                                                           : Fate::harmless);
    }

    // Where one shader is the whole job, drawing a part of the image costs only that part.
    void judge_one_pass() {
        std::vector<std::size_t> open;
        for (const std::size_t i : suspects_) {
            const Focus& first = finder_.findings[i].invocation;
            if (first.kind == Focus::Kind::pixel && !finder_.findings[i].pass.feeds_later_shaders)
                set_fate(i, draw({&i, 1}, first.id), draw({}, first.id));
            if (fates[i] != Fate::reaches_image) open.push_back(i);
        }
        if (open.empty()) return;
        if (original_.non_finite > 0 && draw(open).non_finite > 0) return bisect(open, draw(open));
        std::erase_if(open, [&](std::size_t i) { return fates[i] != Fate::harmless; });
        samples_rows_ = true;
        if (!open.empty()) bisect(open, draw(open));
        samples_rows_ = false;
    }

    // `with` is the picture in which the group keeps its values.
    void bisect(std::span<const std::size_t> group, const Summary& with) {
        const Summary without = draw({});
        if (with == without) return;
        if (group.size() == 1) return set_fate(group[0], with, without);
        const std::span first = group.first(group.size() / 2), second = group.subspan(first.size());
        const Summary with_first = draw(first);
        bisect(first, with_first);
        bisect(second, with_first == without ? with : draw(second));
    }

    const ActiveJob& active_;
    const NonFiniteFinder& finder_;
    Summary original_;
    bool checks_positions_;
    bool samples_rows_ = false;
    std::vector<std::size_t> suspects_;
    std::map<std::tuple<std::vector<bool>, int, int, bool>, Summary> drawn_;
};

Trace trace_of(const ActiveJob& active, const NonFiniteFinder& finder, const Finding& finding) {
    if (finding.trace) return *finding.trace;
    const std::unique_ptr<Tracer> tracer = finder.explainer(finding);
    tracer->only_call = finding.call;
    render_inspected(active, *tracer);
    // With other probes, the compiler may arrange the arithmetic so that the value is finite.
    return tracer->traces.empty() ? Trace{.stage = finding.operation.stage, .id = glm::max(finding.invocation.id, 0)}
                                  : tracer->traces[0];
}

NonFiniteOrigin described(const Finding& finding, const Trace& trace, Fate fate, TraceWriter& sources) {
    const glsl::Site& operation = finding.operation;
    const FilePosition& where = operation.where;
    const std::string value = trace.entries.empty() ? "a NaN or an infinity" : trace.entries.back().value.text();
    const std::string when = trace.invocation_text() + (trace.is_back_face ? ", back face" : "") +
                             (finding.place.empty() ? "" : ", " + finding.place);
    constexpr std::array fates{"it does not reach the image",
                               "it affects the image, but leaves no NaN or infinity in it", "it reaches the image"};
    NonFiniteOrigin origin{
        fate,
        {fmt::format("{}:{}: {} {} {}, at {}; {}", where.file, where.line, operation.expression,
                     operation.is_read ? "reads" : "gives", value, when, fates.at(std::size_t(fate))),
         "  " + sources.source_at(where)}};
    Json inputs = Json::Object{};
    for (std::size_t i = 0; i + 1 < trace.entries.size(); ++i) {
        origin.lines.push_back(fmt::format("  {} = {}", trace.entries[i].expression, trace.entries[i].value.text()));
        inputs.set(trace.entries[i].expression, trace.entries[i].value.json());
    }
    origin.json = Json::Object{{"file", where.file},
                               {"line", where.line},
                               {"expression", operation.expression},
                               {"value", trace.entries.empty() ? Json() : trace.entries.back().value.json()},
                               {"inputs", inputs},
                               {"invocation", when},
                               {"reaches_image", fate == Fate::reaches_image},
                               {"affects_image", fate != Fate::harmless}};
    return origin;
}

}  // namespace

Rendering render_inspected(const ActiveJob& active, Inspector& inspector, RenderRequest request) {
    request.inspector = &inspector;
    request.progress = active.progress;
    try {
        return active.renderer.render(active.world, request);
    } catch (const InspectionOver&) {
        return {};
    }
}

NonFiniteSearch find_non_finite(const ActiveJob& active, const Focus& focus, RenderRequest request,
                                bool keeps_picture) {
    NonFiniteSearch search{std::make_unique<NonFiniteFinder>(focus)};
    NonFiniteFinder& finder = *search.finder;
    finder.keeps_picture = keeps_picture;
    request.encoded = true;
    search.rendering = render_inspected(active, finder, request);
    const std::vector<Finding>& findings = finder.findings;
    if (findings.empty()) return search;

    // A read after a pass that has made one most likely reads that, so it counts only if nothing else explains the
    // image.
    std::vector<std::size_t> all, makers;
    for (const Finding& finding : findings) {
        const auto may_feed_it = [&](const Finding& other) {
            return other.call < finding.call && other.pass.feeds_later_shaders;
        };
        all.push_back(all.size());
        if (!finding.operation.is_read || std::ranges::none_of(findings, may_feed_it)) makers.push_back(all.back());
    }
    FateJudge judge(active, search, request.is_test);
    judge.judge(makers);
    if (judge.leaves_image_unexplained() && makers != all) judge.judge(all);

    TraceWriter sources(finder, 1);
    for (const std::size_t i : all)
        if (judge.fates[i] == Fate::reaches_image || std::ranges::count(makers, i) > 0)
            search.origins.push_back(
                described(findings[i], trace_of(active, finder, findings[i]), judge.fates[i], sources));
    return search;
}

}  // namespace tintype
