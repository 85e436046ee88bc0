#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <sstream>

namespace tintype {

// With a fixed seed, so that every run tries the same cases.
template <class Property>
void check_property(Property property, int cases = 150) {
    const rc::detail::TestParams params{.seed = 1, .maxSuccess = cases};
    rc::detail::TestListenerAdapter quiet;
    const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
    const rc::detail::TestResult result =
        rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, quiet, no_replays);
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    CHECK_MESSAGE(result.is<rc::detail::SuccessResult>(), message.str());
}

inline int pick(int low, int high) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace tintype
