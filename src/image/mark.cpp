#include "image/mark.hpp"

#include "base/diagnostics.hpp"
#include "base/hash.hpp"
#include "base/limits.hpp"
#include "image/decode.hpp"
#include "image/png_chunks.hpp"
#include "image/unmarked.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// The digits after the prefix are a hash of the whole file, its size, and short hashes of ever longer starts of it.
// A file counts as cut short if it is smaller, starts as it did, and is no longer an image.
constexpr std::string_view mark_prefix = "_tintype_";
constexpr std::array<std::size_t, 4> bytes_after_mark{0, 16, 256, 4096};
constexpr std::size_t size_digits_at = 32, start_digits_at = 42, digits_of_start = 8;
constexpr std::size_t mark_digits = start_digits_at + digits_of_start * bytes_after_mark.size();

// Where the digits of the last mark start, or 0. Searching backwards would be ten times as slow.
std::size_t find_mark(std::string_view file) {
    std::size_t last = 0;
    for (std::size_t at = 0; (at = file.find(mark_prefix, at)) != std::string_view::npos;) {
        at += mark_prefix.size();
        if (std::min(file.find_first_not_of("0123456789abcdef", at), file.size()) >= at + mark_digits) last = at;
    }
    return last;
}

// Leaves out the starts that are longer than the file.
std::string digits_for(std::string_view file, std::size_t mark) {
    // In a PNG, the CRC that ends the note's chunk depends on the digits, so they cannot depend on it.
    const std::size_t end = is_png(file) ? end_of_png_chunk(file, png_header_bytes) : mark + mark_digits;
    const std::string before = content_hash(file.substr(0, mark));
    const std::string_view after = file.substr(std::min(end, file.size()));
    const auto hash = [&](std::size_t count) { return content_hash(before + content_hash(after.substr(0, count))); };
    std::string digits = fmt::format("{}{:010x}", hash(after.size()), file.size());
    for (const std::size_t count : bytes_after_mark)
        if (count <= after.size()) digits += hash(count).substr(0, digits_of_start);
    return digits;
}

bool is_cut_short(std::string_view file, std::size_t mark) {
    const std::string written(file.substr(mark, mark_digits)), now = digits_for(file, mark);
    constexpr std::size_t size_digits = start_digits_at - size_digits_at;
    if (now.substr(size_digits_at, size_digits) >= written.substr(size_digits_at, size_digits) ||
        !written.substr(start_digits_at).starts_with(now.substr(start_digits_at)))
        return false;
    try {
        decode_image(file, "");
        return false;
    } catch (const Failure&) {
        return true;
    }
}

}  // namespace

std::string blank_mark(std::string_view label) {
    return std::string(label).append(mark_prefix).append(mark_digits, '0');
}

std::string sealed(std::string file) {
    if (const std::size_t mark = find_mark(file)) std::ranges::copy(digits_for(file, mark), &file[mark]);
    return file;
}

bool has_mark(std::string_view file) {
    return find_mark(file) != 0;
}

bool is_intact(std::string_view file, std::string_view label) {
    const std::size_t mark = find_mark(file);
    return mark != 0 && file.substr(0, mark - mark_prefix.size()).ends_with(label) &&
           file.substr(mark).starts_with(digits_for(file, mark));
}

bool has_own_content(const Path& file) {
    try {
        const std::string bytes = read_file(file, limits::asset_bytes);
        const std::size_t mark = find_mark(bytes);
        return mark == 0 ? is_unmarked_image(bytes) : is_intact(bytes) || is_cut_short(bytes, mark);
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace tintype
