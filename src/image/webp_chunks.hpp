#pragma once

#include <string_view>

namespace tintype {

bool is_webp(std::string_view bytes);

// The data of the first chunk of this type, or none. The file need not be whole.
std::string_view find_webp_chunk(std::string_view bytes, std::string_view type);

}  // namespace tintype
