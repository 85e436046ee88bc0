#pragma once

#include "base/json.hpp"

#include <optional>

namespace tintype {

// Checked access to JSON in an external format, such as glTF. A value of the wrong type throws bad input with its
// location. A view may refer to an absent member, which only the getters that take a fallback accept.
class JsonView {
public:
    explicit JsonView(const Json& root) : value_(&root), nearest_(&root) {}

    explicit operator bool() const { return value_ != nullptr; }

    const Json& json() const { return *value_; }  // It must be present.

    JsonView operator[](std::string_view key) const;
    JsonView operator[](std::size_t index) const;
    std::size_t size() const;  // The length of an array, or 0 when it is absent.
    std::vector<JsonView> items() const;
    std::vector<std::string> keys() const;

    bool boolean(bool fallback) const;
    double number() const;
    double number(double fallback) const { return *this ? number() : fallback; }
    std::int64_t count() const;  // A whole number, not negative.
    std::int64_t count(std::int64_t fallback) const { return *this ? count() : fallback; }
    const std::string& string() const;
    std::string string(const std::string& fallback) const { return *this ? string() : fallback; }

    // A string's contents, or any other value as JSON text: for formats that write a value with or without quotes.
    std::string text() const;

    // This value as an index into `table`.
    std::size_t index_into(const JsonView& table) const;

    // Reads an array of numbers as a GLM vector. Its length must match that of `fallback`.
    template <class Vector>
    Vector vector(Vector fallback) const {
        if (!*this) return fallback;
        expect_size(Vector::length());
        for (int i = 0; i < Vector::length(); ++i) fallback[i] = typename Vector::value_type((*this)[i].number());
        return fallback;
    }

    void expect_size(std::size_t size) const;
    Diagnostic error(std::string message, std::string hint = {}) const;
    [[noreturn]] void fail(std::string message, std::string hint = {}) const;

private:
    JsonView(const Json* value, const JsonView& parent, std::string pointer);
    [[noreturn]] void fail_expecting(std::string_view kind) const;

    const Json* value_;
    const Json* nearest_;  // The value, or the closest ancestor that is present.
    std::string pointer_;
};

}  // namespace tintype
