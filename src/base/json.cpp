#include "base/json.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace tintype {
namespace {

FilePosition locate(const Source* source, std::size_t offset) {
    if (source == nullptr) return {};
    if (!source->has_lines) return {source->name};
    const std::string_view before = without_byte_order_mark(std::string_view(source->text).substr(0, offset));
    const std::string_view line = before.substr(before.find_last_of("\r\n") + 1);
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    int breaks = 0;
    for (std::size_t i = 0; i < before.size(); ++i)
        breaks += before[i] == '\r' || (before[i] == '\n' && (i == 0 || before[i - 1] != '\r')) ? 1 : 0;
    return {source->name, 1 + breaks, 1 + int(std::count_if(line.begin(), line.end(), starts_character))};
}

}  // namespace

FilePosition Origin::of_value() const {
    return locate(source.get(), offset);
}
FilePosition Origin::of_key() const {
    return locate(source.get(), key_offset);
}

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(std::string value) : value_(std::move(value)) {}
Json::Json(std::string_view value) : value_(std::string(value)) {}
Json::Json(const char* value) : value_(std::string(value)) {}
Json::Json(Array value) : value_(std::move(value)) {}
Json::Json(Object value) : value_(std::move(value)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::with_decimal_point(double value) {
    Json number(value);
    number.has_decimal_point_ = true;
    return number;
}

bool Json::operator==(const Json& other) const {
    return value_ == other.value_;
}

const Json* Json::find(std::string_view key) const {
    if (const Object* members = object())
        for (const Member& member : *members)
            if (member.key == key) return &member.value;
    return nullptr;
}

Json* Json::find(std::string_view key) {
    return const_cast<Json*>(static_cast<const Json*>(this)->find(key));
}

Json& Json::set(std::string_view key, Json value) {
    if (Json* old = find(key)) return *old = std::move(value);
    auto& members = std::get<Object>(value_);
    members.push_back({std::string(key), std::move(value)});
    return members.back().value;
}

void Json::erase(std::string_view key) {
    std::erase_if(std::get<Object>(value_), [&](const Member& member) { return member.key == key; });
}

void Json::set_all_origins(const Origin& origin) {
    origin_ = origin;
    if (Array* items = array())
        for (Json& item : *items) item.set_all_origins(origin);
    if (Object* members = object())
        for (Member& member : *members) member.value.set_all_origins(origin);
}

std::string_view Json::kind() const {
    constexpr std::array names{"null", "true or false", "a number", "a string", "an array", "an object"};
    if (const bool* flag = boolean()) return *flag ? "true" : "false";
    return names.at(value_.index());
}

std::string child_pointer(std::string_view parent, std::string_view key) {
    return std::string(parent) + '/' + replace_all(replace_all(std::string(key), "~", "~0"), "/", "~1");
}

std::string child_pointer(std::string_view parent, std::size_t index) {
    return std::string(parent) + '/' + std::to_string(index);
}

}  // namespace tintype
