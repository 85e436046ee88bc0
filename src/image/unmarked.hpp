#pragma once

#include <string_view>

// Files of 0.3.0 and before have no mark. Those that users keep, the goldens and the results, are known by their look.
namespace tintype {

// Whether this has the layout of an old PNG, or of an old EXR golden. It may be cut short.
bool is_unmarked_image(std::string_view file);

// Whether this is an old junit.xml, report.html or results.json.
bool is_unmarked_report(std::string_view file);

}  // namespace tintype
