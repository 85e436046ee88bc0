#pragma once

#include "world/import/common/text_scanner.hpp"

namespace tintype {

enum class PlyType { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct PlyProperty {
    std::string name{};  // In lower case.
    PlyType type = PlyType::float32;
    std::optional<PlyType> length_type{};  // Set for a list.
};

struct PlyElement {
    std::string name{};
    std::size_t count = 0;
    std::vector<PlyProperty> properties{};

    // The index of the first property that has one of the names.
    std::optional<std::size_t> find(std::initializer_list<std::string_view> names) const;
};

// Parses a PLY file's header, then reads its rows in order.
class PlyFile {
public:
    using Row = std::vector<std::vector<double>>;  // For each property: a single value, or a list.

    explicit PlyFile(const FileData& file);

    const std::vector<PlyElement>& elements() const { return elements_; }
    const std::vector<std::string>& texture_names() const { return texture_names_; }

    // Valid until the next call.
    const Row& next_row(const PlyElement& element);

    // Throws if data follows the last row: the header's counts are then wrong.
    void expect_end();

    [[noreturn]] void fail(const std::string& message) const;

private:
    void read_header();
    void read_property();
    PlyType type_named(std::string_view name) const;
    void check_counts() const;
    double next_value(PlyType type, const PlyElement& element);

    const FileData& file_;
    TextScanner text_;
    bool ascii_ = true;
    bool big_endian_ = false;
    std::string_view binary_;
    std::vector<PlyElement> elements_;
    std::vector<std::string> texture_names_;
    Row row_;
};

}  // namespace tintype
