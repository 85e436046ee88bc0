#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <concepts>
#include <functional>
#include <memory>
#include <variant>

namespace tintype {

// A text that JSON values came from: a file, or a command-line option.
struct Source {
    std::string name{};  // The name shown in messages.
    Path folder{};       // The folder that relative paths in the text start from.
    std::string text{};
    bool has_lines = true;
};

// Where a value was written. It travels with the value through patches, so errors and paths refer to the right file.
struct Origin {
    std::shared_ptr<const Source> source{};
    std::uint32_t offset = 0;
    std::uint32_t key_offset = 0;  // The byte offset of the value's key, or `offset` if it has none.

    FilePosition of_value() const;
    FilePosition of_key() const;
};

// A JSON value that keeps its members' order and remembers its origin.
class Json {
public:
    struct Member;
    using Array = std::vector<Json>;
    using Object = std::vector<Member>;

    Json();
    Json(bool value);
    Json(double value);
    Json(std::integral auto value) : Json(static_cast<double>(value)) {}
    Json(std::string value);
    Json(std::string_view value);
    Json(const char* value);
    Json(Array value);
    Json(Object value);
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    // Each returns null unless the value is of that kind.
    const bool* boolean() const { return std::get_if<bool>(&value_); }
    const double* number() const { return std::get_if<double>(&value_); }
    const std::string* string() const { return std::get_if<std::string>(&value_); }
    const Array* array() const { return std::get_if<Array>(&value_); }
    const Object* object() const { return std::get_if<Object>(&value_); }
    Array* array() { return std::get_if<Array>(&value_); }
    Object* object() { return std::get_if<Object>(&value_); }
    bool is_null() const { return std::holds_alternative<std::monostate>(value_); }

    const Json* find(std::string_view key) const;
    Json* find(std::string_view key);

    // The value must be an object for both.
    Json& set(std::string_view key, Json value);
    void erase(std::string_view key);

    // "a number", "an array": for messages.
    std::string_view kind() const;

    // Tracks whether a number was written as a float: 2.0 and 2 are equal in JSON, but differ in GLSL.
    static Json with_decimal_point(double value);
    bool has_decimal_point() const { return has_decimal_point_; }

    const Origin& origin() const { return origin_; }
    void set_origin(Origin origin) { origin_ = std::move(origin); }
    void set_all_origins(const Origin& origin);  // Recursively.

    bool operator==(const Json& other) const;  // Ignores origins.

private:
    std::variant<std::monostate, bool, double, std::string, Array, Object> value_;
    bool has_decimal_point_ = false;
    Origin origin_;
};

struct Json::Member {
    std::string key;
    Json value;

    bool operator==(const Member&) const = default;
};

template <class Values>
Json json_array(const Values& values) {
    return Json::Array(std::begin(values), std::end(values));
}

// Accepts comments and a BOM. Throws bad input for a syntax error or an exceeded limit. A repeated key keeps its last
// value, and adds an error to `repeated_keys`.
Json parse_json(std::shared_ptr<const Source> source, Diagnostics& repeated_keys);
Json parse_json(Source source);  // Tolerates repeated keys.

// For a document with a long list under the top-level `key`. Each item goes to `take` as soon as it is read, and the
// list comes back empty. The limit on values counts for each item anew.
Json parse_json(Source source, std::string_view key, const std::function<void(const Json&)>& take);

// Invalid UTF-8 becomes U+FFFD; an infinity or NaN becomes null.
std::string to_compact_json(const Json& value);
std::string to_pretty_json(const Json& value);  // Ends with a newline.
std::string valid_utf8(std::string_view text);

// Appends a key or an index to a JSON pointer (RFC 6901).
std::string child_pointer(std::string_view parent, std::string_view key);
std::string child_pointer(std::string_view parent, std::size_t index);

}  // namespace tintype
