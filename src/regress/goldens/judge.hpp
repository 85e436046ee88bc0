#pragma once

#include "compare/layers.hpp"
#include "regress/goldens/golden_finder.hpp"
#include "regress/goldens/provenance.hpp"

// Whether an image matches one of its goldens. It does not matter what drew the image.
namespace tintype {

struct JudgeOptions {
    CompareOptions rule{};
    bool may_be_strict = true;       // No tolerance has been given.
    bool may_be_unreadable = false;  // Such a golden then counts as missing.
    bool finds_tolerance = true;
    bool reads_equal_files = false;  // If they may have frames or layers, which the comparison then lists.
    DrawDifference draw = DrawDifference::on_failure;
};

struct Judgement {
    const Golden* golden = nullptr;  // The one that matches, or else the closest. Null if there is none.
    FileComparison file{};
    std::optional<Provenance> provenance{};  // The golden's.
    bool is_same_platform = false;
    std::string moved{};    // See bounds_change().
    bool is_stale = false;  // It matches, but a golden that was made here would allow a closer check.
    std::optional<double> passing_tolerance{};  // For a failure: the smallest at which any of the goldens would match.

    const Comparison& comparison() const { return file.comparison(); }
    bool matches() const { return golden != nullptr && comparison().same() && moved.empty(); }
};

// Both throw bad input for a file that cannot be read. Of `now`, only the platform and the bounds count.
Judgement judge(const Goldens& goldens, const std::shared_ptr<const AnyImage>& drawn, const Provenance& now,
                const JudgeOptions& options);
Judgement judge(const Goldens& goldens, const EncodedImage& file, const JudgeOptions& options);

}  // namespace tintype
