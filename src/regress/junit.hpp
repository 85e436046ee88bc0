#pragma once

#include "regress/results.hpp"

namespace tintype {

std::string junit_report(const Results& results);

}  // namespace tintype
