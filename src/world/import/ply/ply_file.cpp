#include "world/import/ply/ply_file.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace tintype {
namespace {

struct PlyTypeInfo {
    std::string_view name;
    std::string_view sized_name;
    std::size_t size;
};

// In the order of PlyType.
constexpr std::array<PlyTypeInfo, 8> ply_types{{{"char", "int8", 1},
                                                {"uchar", "uint8", 1},
                                                {"short", "int16", 2},
                                                {"ushort", "uint16", 2},
                                                {"int", "int32", 4},
                                                {"uint", "uint32", 4},
                                                {"float", "float32", 4},
                                                {"double", "float64", 8}}};

std::size_t ply_size(PlyType type) {
    return ply_types[std::size_t(type)].size;
}

double ply_number(PlyType type, std::uint64_t bits) {
    switch (type) {
    case PlyType::int8: return std::int8_t(bits);
    case PlyType::int16: return std::int16_t(bits);
    case PlyType::int32: return std::int32_t(bits);
    case PlyType::float32: return std::bit_cast<float>(std::uint32_t(bits));
    case PlyType::float64: return std::bit_cast<double>(bits);
    default: return double(bits);
    }
}

bool is_count(double value) {
    return value >= 0 && value < 1e15 && value == std::floor(value);
}

}  // namespace

std::optional<std::size_t> PlyElement::find(std::initializer_list<std::string_view> names) const {
    for (std::size_t i = 0; i < properties.size(); ++i)
        if (std::ranges::count(names, properties[i].name) > 0) return i;
    return std::nullopt;
}

PlyFile::PlyFile(const FileData& file) : file_(file), text_(file, TextScanner::Syntax::plain) {
    if (lowercase(text_.next_word_across_lines()) != "ply")
        throw bad_file(file.name, "not a PLY file: it does not start with \"ply\"",
                       "if it is a text file, save it as UTF-8");
    const char* first_line_end = text_.unread().data();
    read_header();
    binary_ = text_.unread();
    // After a header whose lines end in CR alone, a line feed is the first byte of the data.
    if (first_line_end[-1] == '\r' && binary_.data()[-1] == '\n') binary_ = {binary_.data() - 1, binary_.size() + 1};
    check_counts();
}

void PlyFile::read_header() {
    while (text_.next_line()) {
        const std::string keyword = lowercase(text_.word());
        if (keyword == "end_header") return;
        if (keyword == "format") {
            const std::string format = lowercase(text_.word());
            ascii_ = format == "ascii";
            big_endian_ = format == "binary_big_endian";
            if (!ascii_ && !big_endian_ && format != "binary_little_endian")
                text_.fail("unknown format " + in_quotes(format));
        } else if (keyword == "element") {
            const std::string name = lowercase(text_.word());
            const double count = text_.number(text_.word());
            if (!is_count(count)) text_.fail("the count must be a whole number, 0 or more");
            elements_.push_back({name, std::size_t(count)});
        } else if (keyword == "property") {
            read_property();
        } else if (keyword == "comment" && lowercase(text_.word()) == "texturefile") {
            texture_names_.emplace_back(text_.rest_of_line());
        }
    }
    throw bad_file(file_.name, "the file is cut short: it has no \"end_header\"");
}

void PlyFile::read_property() {
    if (elements_.empty()) text_.fail("a property must follow an element");
    PlyProperty property;
    if (lowercase(text_.peek_word()) == "list") {
        text_.word();
        property.length_type = type_named(text_.word());
    }
    property.type = type_named(text_.word());
    property.name = lowercase(text_.word());
    elements_.back().properties.push_back(std::move(property));
}

PlyType PlyFile::type_named(std::string_view name) const {
    const std::string lowered = lowercase(name);
    for (std::size_t i = 0; i < ply_types.size(); ++i)
        if (lowered == ply_types[i].name || lowered == ply_types[i].sized_name) return PlyType(i);
    text_.fail("unknown type " + in_quotes(name));
}

// Rejects counts that the file is too small to hold, before anything is allocated for them.
void PlyFile::check_counts() const {
    for (const PlyElement& element : elements_) {
        std::size_t min_row_bytes = 0;
        for (const PlyProperty& property : element.properties)
            min_row_bytes += ascii_ ? 1 : ply_size(property.length_type.value_or(property.type));
        if (element.count > binary_.size() / std::max<std::size_t>(min_row_bytes, 1))
            throw bad_file(file_.name,
                           fmt::format("the file is cut short: it has no room for its {} of element {}",
                                       counted(std::int64_t(element.count), "row"), in_quotes(element.name)));
    }
}

double PlyFile::next_value(PlyType type, const PlyElement& element) {
    const std::size_t size = ply_size(type);
    if (ascii_) {
        if (const std::string_view word = text_.next_word_across_lines(); !word.empty()) return text_.number(word);
    } else if (binary_.size() >= size) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < size; ++i)
            bits = bits << 8 | static_cast<unsigned char>(binary_[big_endian_ ? i : size - 1 - i]);
        binary_.remove_prefix(size);
        return ply_number(type, bits);
    }
    fail(fmt::format("the file is cut short: it ends within its {} of element {}",
                     counted(std::int64_t(element.count), "row"), in_quotes(element.name)));
}

const PlyFile::Row& PlyFile::next_row(const PlyElement& element) {
    row_.resize(element.properties.size());
    for (std::size_t i = 0; i < row_.size(); ++i) {
        const PlyProperty& property = element.properties[i];
        // Some point clouds declare the faces' list property under the vertices, but omit it from the rows.
        const bool is_omitted =
            ascii_ && element.name == "vertex" && property.length_type && i > 0 && text_.peek_word().empty();
        const double length = is_omitted ? 0 : property.length_type ? next_value(*property.length_type, element) : 1;
        if (!is_count(length)) fail(fmt::format("a list cannot have {} entries", length));
        row_[i].clear();
        while (double(row_[i].size()) < length) row_[i].push_back(next_value(property.type, element));
    }
    return row_;
}

void PlyFile::expect_end() {
    if (ascii_ && parse_number(text_.next_word_across_lines()))
        fail("the file has more numbers than its header declares");
    // A line end or padding may follow.
    if (!ascii_ && binary_.find_first_not_of(std::string_view("\r\n \0", 4)) != std::string_view::npos &&
        binary_.size() > 3)
        fail("the file has " + counted(std::ssize(binary_), "byte") + " more than its header declares");
}

void PlyFile::fail(const std::string& message) const {
    throw ascii_ ? bad_input(text_.error(message)) : bad_file(file_.name, message);
}

}  // namespace tintype
