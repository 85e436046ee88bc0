#include "regress/goldens/judge.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "image/decode.hpp"
#include "regress/models/bounds_change.hpp"
#include "regress/results/comparison_record.hpp"

namespace tintype {

Judgement judge(const Path& golden, AnyImage actual, const Provenance& now, const JudgeOptions& options) {
    Judgement result{.actual = std::move(actual),
                     .rule = {options.tolerance.value_or(1), options.ignore, content_of_file(golden)}};
    if (!std::filesystem::exists(golden)) return result;
    const std::string bytes = read_file(golden, limits::asset_bytes);
    result.golden_hash = content_hash(bytes);
    try {
        result.expected = decode_image(bytes, golden);
    } catch (const Failure&) {
        if (!options.may_be_unreadable) throw;
        return result;
    }
    result.provenance = Provenance::of_golden(bytes);
    result.is_same_platform = result.provenance && result.provenance->has_same_platform(now);
    // On the golden's own platform there is no driver noise to tolerate.
    result.rule.strict = result.is_same_platform && !options.tolerance;
    result.comparison = compare(*result.expected, result.actual, result.rule);
    const bool has_bounds = result.provenance && result.provenance->bounds;
    if (has_bounds && now.bounds) result.moved = bounds_change(*result.provenance->bounds, *now.bounds);
    result.is_stale = result.matches() && (!result.is_same_platform || (now.bounds && !has_bounds));
    return result;
}

}  // namespace tintype
