#pragma once

#include <string>
#include <string_view>

namespace tintype {

// Escapes any bytes for XML or HTML text, or for a quoted attribute. What XML cannot hold becomes U+FFFD.
std::string escape_markup(std::string_view text);

// A relative path as a URL. The characters of `kept` stay as they are too.
std::string escape_url(std::string_view path, std::string_view kept = {});

}  // namespace tintype
