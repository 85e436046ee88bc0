#pragma once

#include "regress/results/results.hpp"

namespace tintype {

std::string junit_report(const Results& results);

}  // namespace tintype
