#include "base/glob.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace tintype {

bool matches_glob(const std::string& text, const std::string& glob, int flags) {
    if (glob == text || fnmatch(glob.c_str(), text.c_str(), flags) == 0) return true;
    const std::size_t slash = text.find('/');
    return glob.starts_with("**/") &&
           (matches_glob(text, glob.substr(3), flags) ||
            (slash != std::string::npos && matches_glob(text.substr(slash + 1), glob, flags)));
}

bool matches_any_glob(const std::string& text, const std::vector<std::string>& globs, int flags) {
    return std::ranges::any_of(globs, [&](const std::string& glob) { return matches_glob(text, glob, flags); });
}

std::string escape_glob(std::string_view text) {
    std::string glob;
    for (const char letter : text) {
        if (std::string_view(glob_characters).find(letter) != std::string_view::npos) glob += '\\';
        glob += letter;
    }
    return glob;
}

}  // namespace tintype
