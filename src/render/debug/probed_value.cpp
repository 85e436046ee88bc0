#include "render/debug/probed_value.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <utility>

namespace tintype {
namespace {

std::string scalar_text(glsl::ProbeScalar scalar, double number) {
    if (scalar == glsl::ProbeScalar::boolean) return number != 0 ? "true" : "false";
    if (std::isnan(number)) return "nan";
    return scalar == glsl::ProbeScalar::real ? fmt::format("{}", float(number)) : fmt::format("{:.0f}", number);
}

}  // namespace

ProbedValue ProbedValue::decode(int type, std::span<const std::int32_t> words) {
    ProbedValue value{glsl::ProbeScalar(type / 16), type % 4 + 1};
    for (const std::int32_t word : words.first(std::min<std::size_t>(words.size(), value.rows * (type / 4 % 4 + 1))))
        value.numbers.push_back(value.scalar == glsl::ProbeScalar::real ? double(std::bit_cast<float>(word))
                                : value.scalar == glsl::ProbeScalar::unsigned_integer ? double(std::uint32_t(word))
                                                                                      : double(word));
    return value;
}

std::string ProbedValue::text() const {
    const auto in_brackets = [](const std::vector<std::string>& parts) {
        return parts.size() == 1 ? parts[0] : '(' + join(parts, ", ") + ')';
    };
    std::vector<std::string> columns, column;
    for (const double number : numbers) {
        column.push_back(scalar_text(scalar, number));
        if (std::ssize(column) == rows) columns.push_back(in_brackets(std::exchange(column, {})));
    }
    return in_brackets(columns);
}

Json ProbedValue::json() const {
    Json::Array items;
    for (const double number : numbers) {
        const std::string digits = scalar_text(scalar, number);
        items.push_back(scalar == glsl::ProbeScalar::boolean ? Json(number != 0)
                        : std::isfinite(number)              ? Json(std::strtod(digits.c_str(), nullptr))
                                                             : Json(digits));
    }
    return items.size() == 1 ? items[0] : Json(items);
}

}  // namespace tintype
