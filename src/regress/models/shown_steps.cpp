#include "regress/models/shown_steps.hpp"

#include "base/srgb.hpp"

#include <algorithm>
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

void sample_axis(std::vector<Sampled>& samples, const auto& vectors, int axis, double origin, double least_size) {
    for (std::size_t i = 0; i < vectors.size(); i += vectors.size() / most_samples + 1)
        samples.push_back(
            {vectors[i][axis] + origin, 0x1p-23 * std::max<double>(std::abs(vectors[i][axis]), least_size)});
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

// The spacing of a fine lattice that all values lie on. It is 0 if they are all equal.
std::optional<double> lattice_step(std::vector<Sampled> samples, double extent) {
    // Each distinct value fits a wrong lattice with a chance of at most a half.
    constexpr std::size_t fewest_values = 32;
    std::ranges::sort(samples, {}, &Sampled::value);
    const double error = 2 * std::ranges::max(samples, {}, &Sampled::error).error;
    std::vector<double> gaps;
    for (std::size_t i = 1; i < samples.size(); ++i)
        if (const double gap = samples[i].value - samples[i - 1].value; gap > 2 * error) gaps.push_back(gap);
    if (gaps.empty()) return 0;
    if (gaps.size() < fewest_values) return std::nullopt;
    std::ranges::sort(gaps);

    // The smallest gap is a few steps. Each larger one makes the estimate more exact.
    for (int parts = 1; parts <= 16 && gaps[0] / parts > 4 * error; ++parts) {
        double length = gaps[0], steps = parts;
        for (const double gap : gaps) {
            steps += std::round(gap * steps / length);
            length += gap;
        }
        const double step = length / steps;
        if (step * fewest_steps <= extent &&
            std::ranges::all_of(gaps, [&](double gap) { return std::abs(std::remainder(gap, step)) <= error; }))
            return step;
    }
    return std::nullopt;
}

template <class Vector>
double lattice_step_of(const Mesh& mesh, const std::vector<Vector>& vectors, double extent, double least_size) {
    double step = 0;
    for (int axis = 0; axis < Vector::length() && !vectors.empty(); ++axis) {
        std::vector<Sampled> samples;
        sample_axis(samples, vectors, axis, 0, least_size);
        const std::optional<double> own = lattice_step(std::move(samples), extent);
        if (!own) return 0;
        step = std::max(step, *own);
    }
    // A lattice as coarse as the edges is the mesh's own, as with voxels and terrain.
    double edges = 0, count = 0;
    for (std::size_t i = 0; step > 0 && i < std::min(mesh.triangle_count(), most_samples); ++i, ++count)
        edges += glm::distance(vectors[mesh.vertex_at(3 * i)], vectors[mesh.vertex_at(3 * i + 1)]);
    return edges >= 2 * step * count ? step : 0;
}

bool are_bytes(const std::vector<glm::vec4>& colors, bool is_srgb) {
    const auto is_byte = [](float value) { return std::abs(std::remainder(value * 255, 1.0F)) < 0.05F; };
    return std::ranges::all_of(colors, [&](glm::vec4 color) {
        for (int k = 0; k < 3; ++k)
            if (!is_byte(is_srgb ? linear_to_srgb(color[k]) : color[k])) return false;
        return is_byte(color.a);
    });
}

double longest_side(const Bounds& bounds) {
    return std::max({bounds.size().x, bounds.size().y, bounds.size().z});
}

}  // namespace

// All the meshes of a file are written with the same digits.
ShownSteps::ShownSteps(const Model& model, bool may_be_text) : may_be_text_(may_be_text) {
    std::vector<Sampled> positions, uvs;
    std::set<const Mesh*> seen;
    Bounds bounds;
    for (const Node& node : model.nodes) {
        for (const Primitive& primitive : node.primitives) {
            const Mesh& mesh = *primitive.mesh;
            weight_ = std::max<double>(weight_, mesh.steps.weight);
            if (!may_be_text || !seen.insert(&mesh).second) continue;
            bounds.add(Bounds{mesh.bounds.low + mesh.origin, mesh.bounds.high + mesh.origin});
            for (int axis = 0; axis < 3; ++axis) sample_axis(positions, mesh.positions, axis, mesh.origin[axis], 0);
            for (int axis = 0; axis < 2; ++axis) sample_axis(uvs, mesh.uvs[0], axis, 0, 0);
        }
    }
    decimal_position_ = decimal_step(positions, longest_side(bounds));
    decimal_uv_ = decimal_step(uvs, 1);
}

const Quantization& ShownSteps::of(const Mesh& mesh) {
    const auto [entry, is_new] = meshes_.try_emplace(&mesh, mesh.steps);
    Quantization& steps = entry->second;
    if (!is_new) return steps;
    if (const double extent = longest_side(mesh.bounds); steps.position == 0)
        steps.position = float(std::max(decimal_position_, lattice_step_of(mesh, mesh.positions, extent, extent)));
    for (std::size_t set = 0; set < steps.uvs.size(); ++set)
        if (steps.uvs.at(set) == 0)
            steps.uvs.at(set) = float(std::max(decimal_uv_, lattice_step_of(mesh, mesh.uvs.at(set), 1, 1)));
    // Normals are normalised as they are read, which hides their digits. Exporters write four or more decimals.
    if (may_be_text_) steps.normal = std::max(steps.normal, 1e-4F);
    if (mesh.colors.empty()) return steps;
    if (are_bytes(mesh.colors, false))
        steps.color = std::max(steps.color, 1.0F / 255);
    else if (are_bytes(mesh.colors, true))
        steps.color += 1 - srgb_to_linear(254.0F / 255);
    return steps;
}

}  // namespace tintype
