#include "regress/fingerprints.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace tintype {
namespace {

constexpr int regions_across = 4;

// A buffer has no type. Small integers would be tiny as floats, and negative ones NaN, so those count as integers.
Raster<glm::dvec4> as_texels(const gl::Buffer& buffer) {
    std::vector<std::int32_t> words(buffer.bytes() / 4);
    buffer.read(std::as_writable_bytes(std::span(words)));
    const int side = int(std::ceil(std::sqrt(double(words.size()) / 4)));
    Raster<glm::dvec4> texels(std::max(side, 1), std::max(side, 1), glm::dvec4(0));
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto real = std::bit_cast<float>(words[i]);
        texels.data()[i / 4][int(i % 4)] = std::isnormal(real)                                    ? double(real)
                                           : words[i] == std::numeric_limits<std::int32_t>::min() ? 0
                                                                                                  : words[i];
    }
    return texels;
}

Raster<glm::dvec4> all_layers(const StoredTexture& stored) {
    const glm::ivec3 size = stored.spec().size_at(0);
    Raster<glm::dvec4> all(size.x, size.y * size.z);
    for (int layer = 0; layer < size.z; ++layer)
        std::ranges::copy(stored.read_upright(0, layer).pixels(), all.row(layer * size.y));
    return all;
}

// Large values are compressed, so that one bright texel does not outweigh the rest.
glm::dvec4 compressed(const glm::dvec4& texel) {
    return glm::asinh(glm::clamp(glm::mix(texel, glm::dvec4(-1e30), glm::isnan(texel)), -1e30, 1e30));
}

std::vector<double> statistics_of(const Raster<glm::dvec4>& texels) {
    constexpr int regions = regions_across * regions_across;
    const glm::dvec4 weights(0.4, 0.3, 0.2, 0.1);  // Unequal, so that swapped channels show.
    std::vector<double> sums(2 * (4 + regions));
    std::vector<glm::dvec4> row(texels.width());
    for (int y = 0; y < texels.height(); ++y) {
        for (int x = 0; x < texels.width(); ++x) {
            const glm::dvec4 value = compressed(texels.at(x, y));
            const glm::dvec4 change =
                glm::abs(value - (y > 0 ? row[x] : value)) + glm::abs(value - (x > 0 ? row[x - 1] : value));
            row[x] = value;
            const int region =
                4 + y * regions_across / texels.height() * regions_across + x * regions_across / texels.width();
            for (int channel = 0; channel < 4; ++channel) {
                sums[2 * channel] += value[channel];
                sums[2 * channel + 1] += change[channel];
            }
            sums[2 * region] += regions * glm::dot(value, weights);
            sums[2 * region + 1] += regions * glm::dot(change, weights);
        }
    }
    for (double& sum : sums) sum /= double(texels.count());
    return sums;
}

// Drivers differ by a small share of each value, and in a few texels along edges.
bool are_close(const Fingerprint& a, const Fingerprint& b) {
    if (a.texels != b.texels || a.statistics.size() != b.statistics.size()) return false;
    std::array<double, 2> largest{};
    for (std::size_t i = 0; i < a.statistics.size(); ++i)
        largest.at(i % 2) = std::max(largest.at(i % 2), std::abs(a.statistics[i]));
    const double edges = largest[1] / std::sqrt(double(a.texels));
    for (std::size_t i = 0; i < a.statistics.size(); ++i) {
        const double allowed = i % 2 == 0 ? 0.002 * largest[0] + edges : 0.03 * largest[1] + 0.0002 * largest[0];
        if (std::abs(a.statistics[i] - b.statistics[i]) > allowed) return false;
    }
    return true;
}

}  // namespace

Json Fingerprint::to_json() const {
    return Json::Object{{"pass", pass},
                        {"output", output},
                        {"hash", hash},
                        {"texels", texels},
                        {"statistics", fmt::format("{:.4g}", fmt::join(statistics, " "))}};
}

Fingerprint Fingerprint::from_json(const JsonView& json) {
    Fingerprint result{json["pass"].string(), json["output"].string(), json["hash"].string(), json["texels"].count()};
    for (const std::string& number : split(json["statistics"].string(), ' '))
        result.statistics.push_back(std::strtod(number.c_str(), nullptr));
    return result;
}

void Fingerprinter::add(const std::string& pass, const std::string& output, const Raster<glm::dvec4>& texels) {
    const std::string hash = content_hash({reinterpret_cast<const char*>(texels.data()), texels.pixels().size_bytes()});
    fingerprints.push_back({pass, output, hash.substr(0, 12), std::int64_t(texels.count()), statistics_of(texels)});
}

void Fingerprinter::after_pass(const PassResult& result) {
    const std::string when = result.is_start ? " at the start" : "";
    if (!seen_.insert(result.name + when).second) return;
    for (const std::string& name : result.written) {
        const auto texture = result.outputs.textures.find(name);
        add(result.name, name + when,
            texture != result.outputs.textures.end() ? all_layers(texture->second)
                                                     : as_texels(result.outputs.buffers.at(name).buffer));
    }
}

void Fingerprinter::after_built_in(const std::string& name, const ImageF& picture) {
    if (!seen_.insert(name).second) return;
    Raster<glm::dvec4> texels(picture.width(), picture.height());
    std::ranges::copy(picture.pixels(), texels.data());
    add(name, "image", texels);
}

const Fingerprint* first_difference(const std::vector<Fingerprint>& golden, const std::vector<Fingerprint>& now,
                                    bool is_same_platform) {
    for (const Fingerprint& own : now) {
        const auto old = std::ranges::find_if(
            golden, [&](const Fingerprint& any) { return any.pass == own.pass && any.output == own.output; });
        if (old != golden.end() && old->hash != own.hash && (is_same_platform || !are_close(*old, own))) return &own;
    }
    return nullptr;
}

}  // namespace tintype
