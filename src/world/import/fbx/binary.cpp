#include "world/import/fbx/syntax.hpp"

namespace tintype::fbx {
namespace {

class BinaryParser {
public:
    BinaryParser(const FileData& file, int version, bool is_big_endian)
        : file_(file), has_long_offsets_(version >= 7500), is_big_endian_(is_big_endian) {}

    // Reads records until the empty one that ends a list, or until `end`, where some programs leave it out.
    void read_children(Record& parent, std::size_t end, int depth) {
        if (depth > max_depth) fail("the file is damaged: its records are nested too deeply");
        while (position_ < end) {
            const std::uint64_t record_end = offset(), count = offset(), length = offset();
            const std::string_view name = take(read<std::uint8_t>());
            if (record_end == 0) return;
            if (record_end > file_.bytes.size()) fail("the file is cut short");
            if (record_end > end || record_end < position_ || length > record_end - position_)
                fail("the file is damaged: a record has a wrong size");
            Record& record = parent.children.emplace_back(Record{name});
            const std::size_t values_end = position_ + length;
            while (record.values.size() < count && position_ < values_end) record.values.push_back(read_value());
            if (position_ > values_end) fail("the file is damaged: a record has a wrong size");
            position_ = values_end;
            read_children(record, record_end, depth + 1);
            if (position_ > record_end) fail("the file is damaged: a record has a wrong size");
            position_ = record_end;
        }
    }

private:
    [[noreturn]] void fail(std::string message) const { throw bad_file(file_.name, std::move(message)); }

    std::string_view take(std::size_t size) {
        if (size > file_.bytes.size() - position_) fail("the file is cut short");
        position_ += size;
        return file_.bytes.substr(position_ - size, size);
    }

    template <class Number>
    Number read() {
        return load<Number>(take(sizeof(Number)).data(), is_big_endian_);
    }

    std::uint64_t offset() { return has_long_offsets_ ? read<std::uint64_t>() : read<std::uint32_t>(); }

    Value read_value() {
        const auto whole = [](std::int64_t value) { return Value{.number = double(value), .integer = value}; };
        const auto type = read<char>();
        switch (type) {
        case 'B':
        case 'C':
        case 'Z': return whole(read<std::uint8_t>());
        case 'Y': return whole(read<std::int16_t>());
        case 'I': return whole(read<std::int32_t>());
        case 'L': return whole(read<std::int64_t>());
        case 'F': return {.number = read<float>()};
        case 'D': return {.number = read<double>()};
        case 'R':
        case 'S': return {.kind = Value::Kind::text, .bytes = take(read<std::uint32_t>())};
        default: break;
        }
        if (element_size(type) == 0) fail("the file is damaged: a value has an unknown type");
        const auto length = read<std::uint32_t>(), encoding = read<std::uint32_t>();
        return {Value::Kind::binary_array, type, encoding != 0, 0, length, take(read<std::uint32_t>())};
    }

    const FileData& file_;
    bool has_long_offsets_;
    bool is_big_endian_;
    std::size_t position_ = binary_header_size;
};

}  // namespace

std::size_t element_size(char type) {
    return type == 'b' || type == 'c' ? 1 : type == 'i' || type == 'f' ? 4 : type == 'l' || type == 'd' ? 8 : 0;
}

Record parse_binary(const FileData& file, int version, bool is_big_endian) {
    Record root;
    BinaryParser(file, version, is_big_endian).read_children(root, std::string::npos, 0);
    return root;
}

}  // namespace tintype::fbx
