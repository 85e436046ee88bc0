#include "base/json_view.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tintype {

JsonView::JsonView(const Json* value, const JsonView& parent, std::string pointer)
    : value_(value != nullptr && value->is_null() ? nullptr : value),
      nearest_(value != nullptr ? value : parent.nearest_), pointer_(std::move(pointer)) {}

JsonView JsonView::operator[](std::string_view key) const {
    if (*this && value_->object() == nullptr) fail_expecting("an object");
    return {*this ? value_->find(key) : nullptr, *this, child_pointer(pointer_, key)};
}

JsonView JsonView::operator[](std::size_t index) const {
    return {index < size() ? &(*value_->array())[index] : nullptr, *this, child_pointer(pointer_, index)};
}

std::size_t JsonView::size() const {
    if (!*this) return 0;
    if (value_->array() == nullptr) fail_expecting("an array");
    return value_->array()->size();
}

std::vector<JsonView> JsonView::items() const {
    std::vector<JsonView> views;
    for (std::size_t i = 0; i < size(); ++i) views.push_back((*this)[i]);
    return views;
}

std::vector<std::string> JsonView::keys() const {
    std::vector<std::string> names;
    if (!*this) return names;
    if (value_->object() == nullptr) fail_expecting("an object");
    for (const Json::Member& member : *value_->object()) names.push_back(member.key);
    return names;
}

bool JsonView::boolean(bool fallback) const {
    if (!*this) return fallback;
    if (value_->boolean() == nullptr) fail_expecting("true or false");
    return *value_->boolean();
}

double JsonView::number() const {
    if (!*this || value_->number() == nullptr) fail_expecting("a number");
    return *value_->number();
}

std::int64_t JsonView::count() const {
    constexpr double largest = 0x1p40;  // Far above any real count, and small enough to multiply by a stride.
    const double value = number();
    if (value < 0 || value > largest || value != std::floor(value))
        fail(fmt::format("expected a whole number that is not negative or huge, not {}", value));
    return static_cast<std::int64_t>(value);
}

const std::string& JsonView::string() const {
    if (!*this || value_->string() == nullptr) fail_expecting("a string");
    return *value_->string();
}

std::string JsonView::text() const {
    if (!*this) fail_expecting("a value");
    return value_->string() != nullptr ? *value_->string() : to_compact_json(*value_);
}

std::size_t JsonView::index_into(const JsonView& table) const {
    const auto index = static_cast<std::size_t>(count());
    if (index >= table.size()) fail(fmt::format("{} is out of range: {} has {}", index, table.pointer_, table.size()));
    return index;
}

void JsonView::expect_size(std::size_t size) const {
    if (this->size() != size) fail(fmt::format("expected {} numbers, not {}", size, this->size()));
}

Diagnostic JsonView::error(std::string message, std::string hint) const {
    return {nearest_->origin().of_value(), pointer_, std::move(message), std::move(hint)};
}

void JsonView::fail(std::string message, std::string hint) const {
    throw bad_input(error(std::move(message), std::move(hint)));
}

void JsonView::fail_expecting(std::string_view kind) const {
    fail(*this ? fmt::format("expected {}, not {}", kind, value_->kind()) : fmt::format("missing: expected {}", kind));
}

}  // namespace tintype
