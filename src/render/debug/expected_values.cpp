#include "render/debug/expected_values.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "render/debug/probed_value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tintype {
namespace {

bool is_met(const Expectation& expected, std::size_t i, double found) {
    // The nearest float is as close as a shader can come.
    const double wanted = expected.numbers[i];
    return std::abs(found - wanted) <= expected.allowed_error() ||
           (expected.kind <= Expectation::Numbers::floats && found == double(float(wanted)) &&
            std::abs(wanted) < 0x1p24);
}

std::string unmet_texel(const Expectation& expected, const PassOutputs& outputs,
                        std::map<std::string, Raster<glm::dvec4>>& cache) {
    const StoredTexture& stored = outputs.texture(expected.target.reference(), expected.target.location);
    const glm::ivec3 size = stored.spec().size_at(expected.level);
    const glm::ivec2 at = *expected.pixel;
    if (expected.level >= stored.spec().levels || expected.layer >= size.z)
        expected.location.fail("the target has no such level or layer");
    if (at.x >= size.x || at.y >= size.y)
        expected.location.fail(fmt::format("the pixel lies outside the {}x{} target", size.x, size.y));
    Raster<glm::dvec4>& texels = cache[fmt::format("{} {} {}", expected.level, expected.layer, expected.target.name)];
    if (texels.count() == 0) texels = stored.read_upright(expected.level, expected.layer);
    const double* first = &texels.at(at.x, at.y).x;
    const bool is_integer = gl::traits_of(stored.spec().format).is_integer();
    const ProbedValue found{is_integer ? glsl::ProbeScalar::integer : glsl::ProbeScalar::real,
                            int(expected.numbers.size()),
                            {first, first + expected.numbers.size()}};
    for (std::size_t i = 0; i < expected.numbers.size(); ++i)
        if (!is_met(expected, i, found.numbers[i]))
            return fmt::format("texel ({}, {}) of the target {} is {}, and the scene expects {} within {}", at.x, at.y,
                               in_quotes(expected.target.name), found.text(),
                               ProbedValue{found.scalar, found.rows, expected.numbers}.text(),
                               expected.allowed_error());
    return {};
}

std::string unmet_numbers(const Expectation& expected, const PassOutputs& outputs) {
    const gl::Buffer& buffer = outputs.buffer(expected.buffer.reference(), expected.buffer.location).buffer;
    if (expected.offset + 4 * expected.numbers.size() > buffer.bytes())
        expected.location.fail(
            fmt::format("the numbers lie past the end of the buffer, which has {} bytes", buffer.bytes()));
    const std::vector<std::int32_t> words = buffer.values(expected.numbers.size(), expected.offset);
    std::string first;
    int count = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const ProbedValue found =
            ProbedValue::decode(16 * (int(expected.kind) - int(Expectation::Numbers::floats)), {&words[i], 1});
        if (is_met(expected, i, found.numbers[0]) || count++ > 0) continue;
        first = fmt::format("the buffer {} has {} at byte {}, and the scene expects {} within {}",
                            in_quotes(expected.buffer.name), found.text(), expected.offset + 4 * i, expected.numbers[i],
                            expected.allowed_error());
    }
    return count > 1 ? fmt::format("{}; {} of the {} numbers differ", first, count, words.size()) : first;
}

}  // namespace

void check_expected_values(const Scene& scene) {
    const auto check = [&](const ResourceName& wanted, const auto& declared, const char* kind) {
        auto names = keys_of(declared);
        for (const auto& [name, compute] : scene.compute) names.push_back("compute:" + name);
        if (!wanted.name.empty() && std::ranges::count(names, wanted.name) == 0)
            wanted.location.fail(fmt::format("there is no {} {}", kind, in_quotes(wanted.name)),
                                 names.empty() ? "" : suggest(wanted.name, names));
    };
    for (const Expectation& expected : scene.test.expect) {
        check(expected.target, scene.pipeline.targets, "target");
        check(expected.buffer, scene.pipeline.buffers, "buffer");
    }
}

std::vector<std::string> unmet_values(const TestSettings& test, const PassOutputs& outputs) {
    std::map<std::string, Raster<glm::dvec4>> cache;
    std::vector<std::string> lines;
    for (const Expectation& expected : test.expect)
        if (!expected.is_of_image())
            lines.push_back(expected.pixel ? unmet_texel(expected, outputs, cache) : unmet_numbers(expected, outputs));
    std::erase(lines, "");
    return lines;
}

}  // namespace tintype
