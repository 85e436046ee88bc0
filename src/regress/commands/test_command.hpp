#pragma once

#include "regress/testing/test_options.hpp"
#include "regress/testing/test_sources.hpp"

namespace tintype {

Status run_tests(const BatchOptions& batch, const std::vector<TestSource>& sources, TestOptions options);

}  // namespace tintype
