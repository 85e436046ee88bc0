#pragma once

#include <string>
#include <vector>

namespace tintype {

// As fnmatch() with these flags, except that a leading **/ stands for any number of folders, and that any text matches
// itself.
bool matches_glob(const std::string& text, const std::string& glob, int flags = 0);
bool matches_any_glob(const std::string& text, const std::vector<std::string>& globs, int flags = 0);

inline constexpr const char* glob_characters = "*?[\\";

inline bool has_wildcard(const std::string& glob) {
    return glob.find_first_of(glob_characters) != std::string::npos;
}

// The glob that matches only this text.
std::string escape_glob(std::string_view text);

}  // namespace tintype
