#include "regress/models/shown_steps.hpp"

#include "base/srgb.hpp"

#include <algorithm>
#include <bitset>
#include <set>

namespace tintype {
namespace {

// Values on a coarser lattice were designed so, like the corners of a box. No tool rounds to fewer than 10 bits by
// default.
constexpr double fewest_steps = 1000;
constexpr std::size_t most_samples = 4096;

struct Sampled {
    double value;
    double error;  // That of the float which holds it.
};

void sample_axis(std::vector<Sampled>& samples, const auto& vectors, int axis, double origin) {
    for (std::size_t i = 0; i < vectors.size(); i += vectors.size() / most_samples + 1)
        samples.push_back({vectors[i][axis] + origin, 0x1p-23 * std::abs(vectors[i][axis])});
}

// The value of the last digit, for numbers that were written with a fixed count of decimals or of significant digits.
double decimal_step(const std::vector<Sampled>& samples, double extent) {
    double largest = 0, error = 0;
    for (const Sampled& sample : samples) {
        largest = std::max(largest, std::abs(sample.value));
        error = std::max(error, sample.error);
    }
    if (largest == 0) return 0;
    const auto decade = [](double value) { return std::pow(10.0, std::floor(std::log10(value))); };
    for (const bool is_fixed : {true, false}) {
        const auto fits = [&](double step) {
            return std::ranges::all_of(samples, [&](const Sampled& sample) {
                const double own = is_fixed || sample.value == 0 ? 1 : decade(std::abs(sample.value)) / decade(largest);
                return std::abs(std::remainder(sample.value, step * own)) <= sample.error + 0x1p-50 * largest;
            });
        };
        for (int digits = 0; digits < 15; ++digits) {
            const double step = decade(largest) / std::pow(10.0, digits);
            if (step < 2 * error) break;
            // Rounding leaves all ten last digits. Only 0 and 5 are the mark of halves, quarters and eighths.
            if (fits(step)) return step * fewest_steps <= extent && !fits(5 * step) ? step : 0;
        }
    }
    return 0;
}

// The gaps between neighbouring values along each axis, as shares of the longest side of their box.
struct ValueGaps {
    std::vector<Sampled> gaps{};
    double extent = 0;
};

template <class Vector>
ValueGaps value_gaps(const std::vector<Vector>& vectors, double distance) {
    if (vectors.empty()) return {};
    Vector low = vectors[0], high = low;
    for (const Vector& vector : vectors) {
        low = glm::min(low, vector);
        high = glm::max(high, vector);
    }
    ValueGaps result;
    for (int axis = 0; axis < Vector::length(); ++axis)
        result.extent = std::max(result.extent, double(high[axis]) - low[axis]);
    const double error = 0x1p-22 * (distance + result.extent + glm::length(low));
    for (int axis = 0; axis < Vector::length(); ++axis) {
        std::vector<Sampled> samples;
        sample_axis(samples, vectors, axis, 0);
        std::ranges::sort(samples, {}, &Sampled::value);
        for (std::size_t i = 1; i < samples.size(); ++i)
            if (const double gap = samples[i].value - samples[i - 1].value; gap > 2 * error)
                result.gaps.push_back({gap / result.extent, error / result.extent});
    }
    return result;
}

// The spacing of a fine lattice that all the gaps are multiples of, or 0.
double lattice_step(std::vector<Sampled> gaps) {
    std::ranges::sort(gaps, {}, &Sampled::value);
    const auto are_equal = [](const Sampled& a, const Sampled& b) { return b.value - a.value <= a.error + b.error; };
    gaps.erase(std::unique(gaps.begin(), gaps.end(), are_equal), gaps.end());
    // A few simple fractions share a lattice by design.
    constexpr std::size_t fewest_gaps = 12;
    if (gaps.size() < fewest_gaps) return 0;
    const auto fits = [&](double step) {
        double chance = 1;
        for (const Sampled& gap : gaps) {
            if (std::abs(std::remainder(gap.value, step)) > gap.error) return false;
            chance *= std::min(2 * gap.error / step, 1.0);
        }
        return step * fewest_steps <= 1 && chance < 1e-6;
    };

    // Draco spans the box with all its steps.
    for (int bits = 10; bits <= 16; ++bits)
        if (const double step = 1.0 / ((1 << bits) - 1); fits(step)) return step;
    // Otherwise the smallest gap is a few steps, and each larger one makes the estimate more exact.
    for (int parts = 1; parts <= 16; ++parts) {
        double length = gaps[0].value, steps = parts;
        for (const Sampled& gap : gaps) {
            steps += std::round(gap.value * steps / length);
            length += gap.value;
        }
        if (fits(length / steps)) return length / steps;
    }
    return 0;
}

// A lattice as coarse as the edges is the mesh's own, as with voxels and terrain.
template <class Vector>
bool is_finer_than_edges(double step, const Mesh& mesh, const std::vector<Vector>& vectors) {
    const std::size_t count = std::min(mesh.triangle_count(), most_samples);
    double edges = 0;
    for (std::size_t i = 0; i < count; ++i)
        edges += glm::distance(vectors[mesh.vertex_at(3 * i)], vectors[mesh.vertex_at(3 * i + 1)]);
    return edges >= 2 * step * double(count);
}

// Raises one step of each mesh that declares none. A small mesh proves nothing alone, so all are tried together first.
void find_lattices(std::map<const Mesh*, Quantization>& meshes, const auto& vectors_of, const auto& step_of,
                   bool has_origin) {
    std::map<const Mesh*, ValueGaps> gaps;
    std::vector<Sampled> all;
    for (auto& [mesh, steps] : meshes) {
        if (step_of(steps) > 0 || vectors_of(*mesh).empty()) continue;
        gaps[mesh] = value_gaps(vectors_of(*mesh), has_origin ? glm::length(mesh->origin) : 1);
        all.insert(all.end(), gaps[mesh].gaps.begin(), gaps[mesh].gaps.end());
    }
    const double shared = gaps.size() > 1 ? lattice_step(std::move(all)) : 0;
    for (auto& [mesh, own] : gaps) {
        const double step = own.extent * (shared > 0 ? shared : lattice_step(std::move(own.gaps)));
        if (is_finer_than_edges(step, *mesh, vectors_of(*mesh))) step_of(meshes.at(mesh)) = float(step);
    }
}

bool are_bytes(const std::vector<glm::vec4>& colors, bool is_srgb) {
    const auto is_byte = [](float value) { return std::abs(std::remainder(value * 255, 1.0F)) < 0.05F; };
    return std::ranges::all_of(colors, [&](glm::vec4 color) {
        for (int k = 0; k < 3; ++k)
            if (!is_byte(is_srgb ? linear_to_srgb(color[k]) : color[k])) return false;
        return is_byte(color.a);
    });
}

// All the meshes of a file are written with the same digits.
void find_digits(std::map<const Mesh*, Quantization>& meshes) {
    std::vector<Sampled> positions, uvs;
    Bounds box;
    for (const auto& [mesh, steps] : meshes) {
        box.add(Bounds{mesh->bounds.low + mesh->origin, mesh->bounds.high + mesh->origin});
        for (int axis = 0; axis < 3; ++axis) sample_axis(positions, mesh->positions, axis, mesh->origin[axis]);
        for (int axis = 0; axis < 2; ++axis) sample_axis(uvs, mesh->uvs[0], axis, 0);
    }
    const auto position = float(decimal_step(positions, std::max({box.size().x, box.size().y, box.size().z})));
    const auto uv = float(decimal_step(uvs, 1));
    for (auto& [mesh, steps] : meshes) {
        steps.position = std::max(steps.position, position);
        steps.uvs[0] = std::max(steps.uvs[0], uv);
        // Normals are normalised as they are read, which hides their digits. Exporters write four or more decimals.
        steps.normal = std::max(steps.normal, 1e-4F);
    }
}

// Of each vertex from its mesh's first, along each axis.
std::vector<double> vertex_offsets(const Model& model) {
    std::set<const Mesh*> seen;
    std::vector<double> offsets;
    for (const Node& node : model.nodes)
        for (const Primitive& primitive : node.primitives) {
            if (!seen.insert(primitive.mesh.get()).second) continue;
            const std::vector<glm::vec3>& positions = primitive.mesh->positions;
            for (std::size_t i = 0; i < positions.size(); i += positions.size() / most_samples + 1)
                for (int axis = 0; axis < 3; ++axis) offsets.push_back(double(positions[i][axis]) - positions[0][axis]);
        }
    return offsets;
}

// What was rounded lay anywhere between the steps. An edited dimension lies on one, or at one or two places between.
bool fall_between_steps(const std::vector<double>& offsets, double step) {
    constexpr std::size_t fewest_places = 3;
    std::bitset<6> tenths(1);
    return std::ranges::any_of(offsets, [&](double offset) {
        return tenths.set(std::lround(10 * std::abs(std::remainder(offset, step)) / step)).count() > fewest_places;
    });
}

void drop_designed_steps(std::map<const Mesh*, Quantization>& meshes, const Model& other) {
    constexpr double finest_design = 0x1p-16;  // Of the model's size. Exporters' last digits are finer.
    Bounds box;
    for (const auto& [mesh, steps] : meshes) box.add(mesh->bounds);
    std::optional<std::vector<double>> offsets;
    std::map<float, bool> is_rounding;
    for (auto& [mesh, steps] : meshes) {
        if (steps.position == mesh->steps.position || steps.position < finest_design * box.diagonal()) continue;
        if (!offsets) offsets = vertex_offsets(other);
        const auto [known, is_new] = is_rounding.try_emplace(steps.position);
        if (is_new) known->second = fall_between_steps(*offsets, steps.position);
        if (!known->second) steps.position = mesh->steps.position;
    }
}

}  // namespace

std::map<const Mesh*, Quantization> shown_steps(const Model& model, bool may_be_text, const Model& other) {
    std::map<const Mesh*, Quantization> meshes;
    for (const Node& node : model.nodes)
        for (const Primitive& primitive : node.primitives) meshes.emplace(primitive.mesh.get(), primitive.mesh->steps);
    find_lattices(
        meshes, [](const Mesh& mesh) -> const auto& { return mesh.positions; },
        [](Quantization& steps) -> float& { return steps.position; }, true);
    for (std::size_t set = 0; set < Quantization().uvs.size(); ++set)
        find_lattices(
            meshes, [set](const Mesh& mesh) -> const auto& { return mesh.uvs.at(set); },
            [set](Quantization& steps) -> float& { return steps.uvs.at(set); }, false);
    if (may_be_text) find_digits(meshes);
    drop_designed_steps(meshes, other);
    for (auto& [mesh, steps] : meshes) {
        steps.is_from_blender = model.generator.find("Blender") != std::string::npos;
        if (mesh->colors.empty()) continue;
        if (are_bytes(mesh->colors, false))
            steps.color = std::max(steps.color, 1.0F / 255);
        else if (are_bytes(mesh->colors, true))
            steps.color += 1 - srgb_to_linear(254.0F / 255);
    }
    return meshes;
}

}  // namespace tintype
