#include "batch/debug/trace_difference.hpp"

#include <fmt/core.h>

#include <cmath>
#include <deque>

namespace tintype {
namespace {

using Values = std::vector<TracedValue>;

// For each value of one trace, the value of the other that the same statement gave, or null.
struct Partners {
    std::vector<const TracedValue*> of_old;
    std::vector<const TracedValue*> of_new;

    // Pairs, in order, those that are still single and have the same key, unless that is empty.
    void pair_by(const Values& before, const Values& now, const std::function<std::string(const TracedValue&)>& key) {
        std::map<std::string, std::deque<std::size_t>> waiting;
        for (std::size_t i = 0; i < before.size(); ++i)
            if (of_old[i] == nullptr) waiting[before[i].invocation + '\n' + key(before[i])].push_back(i);
        for (std::size_t i = 0; i < now.size(); ++i) {
            std::deque<std::size_t>& candidates = waiting[now[i].invocation + '\n' + key(now[i])];
            if (of_new[i] != nullptr || candidates.empty() || key(now[i]).empty()) continue;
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

// What each component of each variable has last been given.
class Variables {
public:
    void assign(const TracedValue& value) {
        const std::vector<Place> places = places_of(value);
        for (std::size_t i = 0; i < places.size(); ++i) latest_[places[i]] = {value.value.numbers[i], &value};
    }

    // The last assignment that has left another number in a component that `value` writes, or null.
    const TracedValue* contradicting(const TracedValue& value) const {
        const std::vector<Place> places = places_of(value);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const auto found = latest_.find(places[i]);
            if (found == latest_.end()) continue;
            const double old = found->second.first, number = value.value.numbers[i];
            if (old != number && !(std::isnan(old) && std::isnan(number))) return found->second.second;
        }
        return nullptr;
    }

private:
    using Place = std::pair<std::string, std::size_t>;

    // "c.bg" writes the components 2 and 1 of "c".
    static std::vector<Place> places_of(const TracedValue& value) {
        constexpr std::string_view letters = "xyzwrgbastpq";
        const std::string& text = value.expression;
        const std::size_t count = value.value.numbers.size(), dot = text.find_last_not_of(letters);
        const bool is_swizzle = dot != std::string::npos && text[dot] == '.' && text.size() - dot - 1 == count;
        const std::string variable = value.invocation + '\n' + (is_swizzle ? text.substr(0, dot) : text);
        std::vector<Place> places;
        for (std::size_t i = 0; i < count; ++i)
            places.emplace_back(variable, is_swizzle ? letters.find(text[dot + 1 + i]) % 4 : i);
        return places;
    }

    std::map<Place, std::pair<double, const TracedValue*>> latest_;
};

bool is_condition(const TracedValue& value) {
    return value.value.json().boolean() != nullptr;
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
    // A condition is named by its text, which may have been edited.
    partners.pair_by(before, now, [](const TracedValue& value) {
        return is_condition(value) ? value.where.file + ':' + std::to_string(value.where.line) : "";
    });

    // A statement that only one side has is held against the other side's latest value of its variable.
    Variables old_variables, new_variables;
    const TracedValue* next_old = before.data();
    const auto pass_old_values = [&](const TracedValue* end) -> std::optional<ValueDifference> {
        for (; next_old < end; ++next_old) {
            const bool is_removed = partners.of_old[next_old - before.data()] == nullptr;
            if (const TracedValue* present = is_removed ? new_variables.contradicting(*next_old) : nullptr)
                return ValueDifference{next_old, present};
            old_variables.assign(*next_old);
        }
        return std::nullopt;
    };
    for (std::size_t i = 0; i < now.size(); ++i) {
        const TracedValue* old = partners.of_new[i];
        if (const auto removed = old != nullptr ? pass_old_values(old + 1) : std::nullopt) return removed;
        if (old != nullptr && differ(*old, now[i])) return ValueDifference{old, &now[i]};
        if (const TracedValue* earlier = old == nullptr ? old_variables.contradicting(now[i]) : nullptr)
            return ValueDifference{earlier, &now[i]};
        new_variables.assign(now[i]);
    }
    if (const auto removed = pass_old_values(before.data() + before.size())) return removed;
    if (const TracedValue* added = first_of_lone_invocation(now, before)) return ValueDifference{nullptr, added};
    if (const TracedValue* gone = first_of_lone_invocation(before, now)) return ValueDifference{gone, nullptr};
    return std::nullopt;
}

std::string no_difference_text(const Values& before, const Values& now, const std::string& revision) {
    std::string text = printable(fmt::format("no value differs from {}, of {} traced", revision, now.size())) + '\n';
    const auto add_first_lone = [&](const Values& values, const Values& others, const std::string& side) {
        std::set<std::string> known;
        for (const TracedValue& other : others) known.insert(other.source);
        const auto lone =
            std::ranges::find_if(values, [&](const auto& value) { return !known.contains(value.source); });
        if (lone != values.end())
            text += printable(fmt::format("  the first line that runs only {}: {}:{}  {}", side, lone->where.file,
                                          lone->where.line, lone->source)) +
                    '\n';
    };
    add_first_lone(now, before, "now");
    add_first_lone(before, now, "at " + revision);
    return text;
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
