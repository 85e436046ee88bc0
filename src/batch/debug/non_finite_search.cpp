#include "batch/debug/non_finite_search.hpp"

#include "batch/debug/trace_text.hpp"

#include <fmt/core.h>

namespace tintype {

Rendering render_inspected(const ActiveJob& active, Inspector& inspector, RenderRequest request) {
    request.inspector = &inspector;
    request.progress = active.progress;
    try {
        return active.renderer.render(active.world, request);
    } catch (const InspectionOver&) {
        return {};
    }
}

std::optional<NonFiniteOrigin> find_non_finite(const ActiveJob& active, const Focus& focus) {
    NonFiniteFinder finder(focus);
    render_inspected(active, finder);
    if (!finder.finding) return std::nullopt;
    const auto& [operation, call, invocation, place] = *finder.finding;
    if (!finder.explainer || finder.explainer->traces.empty()) render_inspected(active, finder.make_explainer());
    const Tracer& tracer = finder.explainer.value();

    // With other probes, the compiler may arrange the arithmetic so that the value is finite.
    const Trace trace = tracer.traces.empty()
                            ? Trace{.place = place, .stage = operation.stage, .id = glm::max(invocation.id, 0)}
                            : tracer.traces[0];
    const FilePosition& where = operation.where;
    const std::string value = trace.entries.empty() ? "a NaN or an infinity" : trace.entries.back().value.text();
    const std::string when =
        trace.invocation_text() + (trace.is_back_face ? ", back face" : "") + (place.empty() ? "" : ", " + place);
    NonFiniteOrigin origin{operation,
                           {fmt::format("{}:{}: {} {} {}, at {}", where.file, where.line, operation.expression,
                                        operation.is_read ? "reads" : "gives", value, when),
                            "  " + TraceWriter(finder, 1).source_at(where)}};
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
                               {"invocation", when}};
    return origin;
}

}  // namespace tintype
