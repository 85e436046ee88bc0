#include "image/trailing_note.hpp"

#include "base/hash.hpp"

namespace tintype {
namespace {

constexpr std::string_view note_marker = "tintype:";
constexpr std::size_t checksum_digits = 32;

}  // namespace

std::string trailing_note_text(std::string_view note) {
    return std::string(note_marker) + std::string(checksum_digits, '0') + std::string(note) + '.';
}

std::string with_note_checksum(std::string file) {
    const std::size_t start = file.rfind(note_marker) + note_marker.size();
    return file.replace(start, checksum_digits, content_hash(std::string_view(file).substr(0, start)));
}

std::optional<std::string> trailing_note(std::string_view file) {
    const std::size_t marker = file.rfind(note_marker);
    if (marker == std::string_view::npos) return std::nullopt;
    const std::size_t start = marker + note_marker.size(), end = file.find('.', start);
    constexpr std::size_t longest_ending = 3;  // The full stop, and what closes the file.
    if (end == std::string_view::npos || file.size() - end > longest_ending ||
        file.substr(start, checksum_digits) != content_hash(file.substr(0, start)))
        return std::nullopt;
    return std::string(file.substr(start + checksum_digits, end - start - checksum_digits));
}

}  // namespace tintype
