#pragma once

#include "base/inputs.hpp"

namespace tintype::fbx {

// It refers to the file's bytes. Arrays are decoded only when they are asked for.
struct Value {
    enum class Kind { number, text, text_array, binary_array };

    Kind kind = Kind::number;
    char type = 0;  // Of a binary array's elements: b, c, i, l, f or d.
    bool is_deflated = false;
    double number = 0;
    std::int64_t integer = 0;  // An id needs all 64 bits. For an array, this is its length.
    std::string_view bytes{};
};

// Both forms of FBX are a tree of these.
struct Record {
    std::string_view name{};
    std::vector<Value> values{};
    std::vector<Record> children{};

    // These give an empty record or value for one that is absent.
    const Record& operator[](std::string_view child) const;
    const Value& at(std::size_t index) const;

    explicit operator bool() const { return !name.empty(); }
    std::string_view text() const { return at(0).bytes; }
};

// A binary or ASCII FBX file of version 7. All members throw bad input that names the file.
class Document {
public:
    explicit Document(const FileData& source);

    const FileData& file;

    const Record& operator[](std::string_view name) const { return root_[name]; }
    bool is_binary() const { return is_binary_; }
    double ticks_per_second() const;

    std::vector<double> numbers(const Record& array) const;
    std::vector<std::uint32_t> float_bits(const Record& array) const;  // For floats that may hold packed integers.

    [[noreturn]] void fail(const std::string& message) const;

private:
    std::string unpack(const Record& array) const;

    bool is_binary_;
    bool is_big_endian_ = false;
    int version_ = 0;
    Record root_;
    mutable std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace tintype::fbx
