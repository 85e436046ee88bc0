#pragma once

#include "compare/compare.hpp"
#include "regress/goldens/provenance.hpp"

// Whether an image matches its golden. It does not matter what drew the image.
namespace tintype {

struct JudgeOptions {
    std::optional<double> tolerance{};  // Without one, the rule is strict on the golden's own platform.
    std::vector<Rect> ignore{};
    bool may_be_unreadable = false;  // Such a golden then counts as missing.
};

struct Judgement {
    AnyImage actual;
    std::optional<AnyImage> expected{};  // Unless the golden is missing.
    std::string golden_hash{};
    std::optional<Provenance> provenance{};  // The golden's.
    bool is_same_platform = false;
    CompareOptions rule{};
    Comparison comparison = Comparison();
    std::string moved{};    // See bounds_change().
    bool is_stale = false;  // It matches, but a golden that was made here would allow a closer check.

    bool matches() const { return expected && comparison.same() && moved.empty(); }
};

// Of `now`, only the platform and the bounds count. Throws bad input for a golden that cannot be read.
Judgement judge(const Path& golden, AnyImage actual, const Provenance& now, const JudgeOptions& options);

}  // namespace tintype
