#pragma once

#include "base/inputs.hpp"

#include <glm/gtc/type_precision.hpp>

#include <functional>
#include <limits>
#include <optional>
#include <span>

// A field of the scene format is declared once, in its struct's describe(). The reader, the JSON Schema and the
// reference page all walk what describe() collects.
namespace tintype {

struct Range {
    // The largest magnitude. Squares and sums of such numbers still fit a float.
    static constexpr double max_magnitude = 1e15;

    double min = -max_magnitude;
    double max = max_magnitude;
    bool exclusive_min = false;
};

constexpr Range positive{.min = 0, .exclusive_min = true};
constexpr Range not_negative{.min = 0};
constexpr Range zero_to_one{.min = 0, .max = 1};

// Where a struct was written in the scene file, for errors that are found after parsing.
struct SourceLocation {
    Origin origin{};
    std::string pointer{};

    Diagnostic error(std::string message, std::string hint = {}) const {
        return {origin.of_key(), pointer, std::move(message), std::move(hint)};
    }
    Diagnostic warning(std::string message, std::string hint = {}) const {
        return {origin.of_key(), pointer, std::move(message), std::move(hint), Severity::warning};
    }
    [[noreturn]] void fail(std::string message, std::string hint = {}) const {
        throw bad_input(error(std::move(message), std::move(hint)));
    }
    FilePosition file() const { return {origin.of_value().file}; }
};

// A colour both decoded to linear and as written in the file, because users' shaders get "#rrggbb" undecoded.
struct WrittenColor {
    glm::vec3 linear{1};
    glm::vec3 written{1};
};

class Fields;
struct Slot;
using Describe = std::function<void(Fields&)>;

// The forms that a JSON value may take, each with a callback that stores the parsed value.
namespace form {

struct Flag {
    std::function<void(bool)> store;
};
struct Number {
    Range range;
    bool is_integer;
    std::function<void(double)> store;
};
struct Vector {
    int min_size;
    int max_size;
    Range range;
    bool is_integer;
    std::function<void(std::span<const double>)> store;
};
struct Color {
    bool alpha;
    // The two arguments differ only for a hex colour.
    std::function<void(glm::vec4 linear, glm::vec4 as_written)> store;
};
struct Text {
    std::function<void(const std::string&, const SourceLocation&)> store;
    std::string_view prefix{};  // Within an Either, this form matches only strings with this prefix.
};
struct File {
    std::function<void(FileRef)> store;
    bool is_folder = false;
};
struct Word {
    std::vector<std::string_view> words;
    std::function<void(std::size_t)> store;
};
struct Nothing {};  // null
struct Anything {
    std::string_view summary;
    std::function<void(const Json&, const SourceLocation&)> store;
};
struct Record {
    std::string_view title;
    Describe describe;  // Constructs the struct if it is optional, then describes it.
};
// A tagged union: an object whose "type" selects one of several records, or the type's name alone as a string.
struct Typed {
    struct Type {
        std::string_view name;
        std::string_view doc;
        Describe describe;
    };
    std::string_view title;
    std::vector<Type> types;
    bool first_is_default;
    Describe shared{};  // The fields that every type has.
};
struct List {
    std::function<Slot()> append;
    std::function<void()> begin{};
};
struct Map {
    std::function<Slot(const std::string& key)> insert;
};
// Alternatives. The first form that matches the JSON value is used.
struct Either {
    std::vector<Slot> forms;
};

}  // namespace form

// Binds one member of a struct to the JSON form that it accepts.
struct Slot {
    std::variant<form::Flag, form::Number, form::Vector, form::Color, form::Text, form::File, form::Word, form::Nothing,
                 form::Anything, form::Record, form::Typed, form::List, form::Map, form::Either>
        form;
    Json default_value{};  // Shown in the schema and the reference. Null when there is none.
    // The hint to show when this slot is wrongly given a file name. "FILE" in it is replaced by that name, in quotes.
    std::string_view hint_for_file{};
};

struct Field {
    std::string_view key;
    Slot slot;
    std::string_view doc;
    bool is_required = false;
    bool is_fixed = false;  // Changing it rebuilds an asset, so it cannot be animated.
    std::vector<std::string_view> needed_keys{};

    Field& required() {
        is_required = true;
        slot.default_value = {};
        return *this;
    }
    Field& fixed() {
        is_fixed = true;
        return *this;
    }
    Field& hint_for_file(std::string_view hint) {
        slot.hint_for_file = hint;
        return *this;
    }
    // The reader warns when this field is set and `other_key` is not.
    Field& needs(std::string_view other_key) {
        needed_keys.push_back(other_key);
        return *this;
    }
};

class Fields {
public:
    struct Rule {
        std::string_view key;
        std::function<std::string()> check;  // Returns the error message, or "" if the rule is met.
        std::string_view hint;
    };

    Field& add(std::string_view key, Slot slot, std::string_view doc) {
        return fields.emplace_back(Field{key, std::move(slot), doc});
    }

    // Adds a validation rule. It runs once the fields have been read without error, and its error is reported at `key`.
    void rule(std::string_view key, std::function<std::string()> check, std::string_view hint = {}) {
        rules.push_back({key, std::move(check), hint});
    }
    void forbid(std::string_view key, std::function<bool()> is_invalid, const char* message,
                std::string_view hint = {}) {
        rule(
            key, [is_invalid = std::move(is_invalid), message] { return is_invalid() ? message : ""; }, hint);
    }

    // Runs `complete` once the fields have been read without error, to fill in what depends on several of them.
    void finally(std::function<void()> complete) {
        rule("", [complete = std::move(complete)] {
            complete();
            return std::string();
        });
    }

    void keep_location(SourceLocation& target) { locations.push_back(&target); }
    void keep_digest(std::string& target) { digest = &target; }  // Gets a hash of the JSON, as a cache key.
    void keep_json(Json& target) { json = &target; }

    std::vector<Field> fields;
    std::vector<Rule> rules;
    std::vector<SourceLocation*> locations;
    std::string* digest = nullptr;
    Json* json = nullptr;
};

}  // namespace tintype
