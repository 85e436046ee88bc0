#pragma once

#include <string>
#include <string_view>

namespace tintype {

// XXH3-128 as 32 hexadecimal digits. Goldens store these, so the function is part of a file format.
std::string content_hash(std::string_view bytes);

}  // namespace tintype
