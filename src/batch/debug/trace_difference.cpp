#include "batch/debug/trace_difference.hpp"

#include <fmt/core.h>

#include <deque>

namespace tintype {
namespace {

using Values = std::vector<TracedValue>;

// For each value of one trace, the value of the other that the same statement gave, or null.
struct Partners {
    std::vector<const TracedValue*> of_old;
    std::vector<const TracedValue*> of_new;

    // Pairs, in order, those that are still single and have the same key.
    void pair_by(const Values& before, const Values& now, const std::function<std::string(const TracedValue&)>& key) {
        std::map<std::string, std::deque<std::size_t>> waiting;
        for (std::size_t i = 0; i < before.size(); ++i)
            if (of_old[i] == nullptr) waiting[before[i].invocation + '\n' + key(before[i])].push_back(i);
        for (std::size_t i = 0; i < now.size(); ++i) {
            std::deque<std::size_t>& candidates = waiting[now[i].invocation + '\n' + key(now[i])];
            if (of_new[i] != nullptr || candidates.empty()) continue;
            of_new[i] = &before[candidates.front()];
            of_old[candidates.front()] = &now[i];
            candidates.pop_front();
        }
    }
};

// As text, so that two NaNs are equal.
bool differ(const TracedValue& a, const TracedValue& b) {
    return a.value.text() != b.value.text();
}

std::string variable_of(const TracedValue& value) {
    return value.invocation + '\n' + value.expression;
}

// The first of `values` whose invocation `others` lack.
const TracedValue* first_of_lone_invocation(const Values& values, const Values& others) {
    std::set<std::string> invocations;
    for (const TracedValue& other : others) invocations.insert(other.invocation);
    const auto found =
        std::ranges::find_if(values, [&](const auto& value) { return !invocations.contains(value.invocation); });
    return found != values.end() ? &*found : nullptr;
}

}  // namespace

Values traced_values(const Tracer& tracer) {
    TraceWriter writer(tracer, 0);
    Values values;
    std::map<std::string, int> counts;
    for (const Trace& trace : tracer.traces) {
        std::string invocation = trace.invocation_text() + (trace.place.empty() ? "" : ", " + trace.place);
        if (const int count = ++counts[invocation]; count > 1) invocation += fmt::format(", run {}", count);
        for (const Trace::Entry& entry : trace.entries)
            values.push_back(
                {invocation, trace.pass, entry.where, writer.source_at(entry.where), entry.expression, entry.value});
    }
    return values;
}

std::optional<ValueDifference> first_difference(const Values& before, const Values& now) {
    Partners partners{std::vector<const TracedValue*>(before.size()), std::vector<const TracedValue*>(now.size())};
    partners.pair_by(before, now, [](const TracedValue& value) { return value.source + '\n' + value.expression; });
    partners.pair_by(before, now, [](const TracedValue& value) { return value.expression; });
    partners.pair_by(before, now, [](const TracedValue& value) {
        return value.where.file + ':' + std::to_string(value.where.line);
    });

    // A statement that only one side has is held against the other side's latest value of its variable.
    std::map<std::string, const TracedValue*> latest_old, latest_new;
    const TracedValue* next_old = before.data();
    const auto pass_old_values = [&](const TracedValue* end) -> std::optional<ValueDifference> {
        for (; next_old < end; ++next_old) {
            const TracedValue* present = latest_new[variable_of(*next_old)];
            if (partners.of_old[next_old - before.data()] == nullptr && present != nullptr &&
                differ(*next_old, *present))
                return ValueDifference{next_old, present};
            latest_old[variable_of(*next_old)] = next_old;
        }
        return std::nullopt;
    };
    for (std::size_t i = 0; i < now.size(); ++i) {
        const TracedValue* old = partners.of_new[i];
        if (const auto removed = old != nullptr ? pass_old_values(old + 1) : std::nullopt) return removed;
        if (old == nullptr) old = latest_old[variable_of(now[i])];
        if (old != nullptr && differ(*old, now[i])) return ValueDifference{old, &now[i]};
        latest_new[variable_of(now[i])] = &now[i];
    }
    if (const auto removed = pass_old_values(before.data() + before.size())) return removed;
    if (const TracedValue* added = first_of_lone_invocation(now, before)) return ValueDifference{nullptr, added};
    if (const TracedValue* gone = first_of_lone_invocation(before, now)) return ValueDifference{gone, nullptr};
    return std::nullopt;
}

std::string ValueDifference::text(const std::string& revision) const {
    const auto side = [](const std::string& label, const TracedValue* value) {
        if (value == nullptr) return printable("  " + label + ", no shader runs for it") + '\n';
        return printable(fmt::format("  {}, {} = {}", label, value->expression, value->value.text())) + '\n' +
               printable(fmt::format("    {}:{}  {}", value->where.file, value->where.line, value->source)) + '\n';
    };
    return printable((now != nullptr ? now : before)->invocation) + ": the first value that differs:\n" +
           side("now", now) + side("at " + revision, before);
}

Json ValueDifference::json() const {
    const auto side = [](const TracedValue& value) {
        return Json::Object{{"file", value.where.file},
                            {"line", value.where.line},
                            {"expression", value.expression},
                            {"value", value.value.json()}};
    };
    Json record = now != nullptr ? side(*now) : Json::Object{{"value", Json()}};
    record.set("pass", (now != nullptr ? now : before)->pass);
    record.set("before", before != nullptr ? Json(side(*before)) : Json());
    return record;
}

}  // namespace tintype
