#include "render/bake/texel_light.hpp"

#include "base/parallel.hpp"
#include "base/sampling.hpp"

namespace tintype {
namespace {

constexpr std::array<glm::ivec2, 2> map_axes{{{1, 0}, {0, 1}}};

bool is_covered(const TexelPoints& texels, glm::ivec2 at) {
    const ImageF& points = texels.positions;
    return at.x >= 0 && at.y >= 0 && at.x < points.width() && at.y < points.height() && points.at(at.x, at.y).w > 0;
}

// The way to the next texel, or 0 if the chart ends there. Within a chart, the steps to both sides are about equal.
glm::vec3 step_from(const TexelPoints& texels, glm::ivec2 at, glm::ivec2 step) {
    if (!is_covered(texels, at + step) || !is_covered(texels, at - step)) return glm::vec3(0);
    const glm::vec3 own = texels.positions.at(at.x, at.y);
    const glm::vec3 ahead = glm::vec3(texels.positions.at(at.x + step.x, at.y + step.y)) - own;
    const glm::vec3 behind = own - glm::vec3(texels.positions.at(at.x - step.x, at.y - step.y));
    return glm::distance(ahead, behind) < glm::length(behind) / 2 ? ahead : glm::vec3(0);
}

// `texel_of` gives the texel that a pixel of the film stands for. `jitter` is in texels.
trace::FragmentSource fragments_of(const TexelPoints& texels, const auto& texel_of, glm::vec2 jitter) {
    trace::Fragment white{};
    white.weight = 1;
    white.relief.fill(1);
    white.surface = trace::Material().factors;
    return [=, &texels](glm::ivec2 pixel, std::vector<trace::Fragment>& found) {
        const glm::ivec2 at = texel_of(pixel);
        if (!is_covered(texels, at)) return;
        const glm::vec4 position = texels.positions.at(at.x, at.y);
        const glm::vec3 normal = texels.normals.at(at.x, at.y), face = texels.faces.at(at.x, at.y);
        const bool has_normals = glm::dot(normal, normal) > 0.25F && glm::dot(face, face) > 0.25F;
        if (!has_normals) return;
        glm::vec3 offset(0);
        for (int i = 0; i < 2; ++i)
            if (jitter[i] != 0)
                offset += step_from(texels, at, jitter[i] < 0 ? -map_axes.at(i) : map_axes.at(i)) * std::abs(jitter[i]);
        trace::Fragment& fragment = found.emplace_back(white);
        fragment.shape = std::uint32_t(position.w) - 1;
        fragment.position = glm::vec3(position) + offset;
        fragment.to_eye = face;
        fragment.slack = texels.slack + 2 * std::abs(glm::dot(offset, face));  // The surface may curve.
        fragment.surface.normal = normal;
    };
}

ImageF expose(trace::Film& film, const trace::FilmSettings& settings, const TexelPoints& texels, const auto& texel_of,
              const trace::LitShapes& shapes) {
    for (const glm::dvec2 jitter : pixel_sample_offsets(settings.samples, 0))
        film.add(nullptr, fragments_of(texels, texel_of, jitter), shapes);
    return film.develop();
}

// The texels at which the light bends by more than a level of 8 bits.
std::vector<glm::ivec2> find_edges(const ImageF& light, const TexelPoints& texels) {
    std::vector<std::vector<glm::ivec2>> rows(light.height());
    parallel_for(light.height(), 1, [&](int y, int) {
        for (glm::ivec2 at(0, y); at.x < light.width(); ++at.x) {
            const auto bends = [&](glm::ivec2 step) {
                const glm::ivec2 low = glm::max(at - step, 0), high = glm::min(at + step, light.size() - 1);
                const glm::vec3 own = light.at(at.x, at.y), sides = light.at(low.x, low.y) + light.at(high.x, high.y);
                return trace::max_component(glm::abs(sides - 2.0F * own)) * 255 > trace::max_component(sides);
            };
            if (texels.positions.at(at.x, at.y).w > 0 && std::ranges::any_of(map_axes, bends)) rows[y].push_back(at);
        }
    });
    std::vector<glm::ivec2> edges;
    for (const auto& row : rows) edges.insert(edges.end(), row.begin(), row.end());
    return edges;
}

}  // namespace

ImageF trace_texels(const TexelPoints& texels, trace::FilmSettings settings, const trace::LitShapes& shapes,
                    const TexelPoints* lesson, int lesson_paths) {
    // Samples smooth the edges of hard shadows. Without paths, only the texels on such edges need them.
    constexpr int samples = 4;
    const auto same = [](glm::ivec2 pixel) { return pixel; };
    settings.size = texels.positions.size();
    settings.samples = shapes.needs_paths() ? samples : 1;
    settings.is_lightmap = true;
    std::unique_ptr<trace::Film> film = trace::Film::make(settings);
    if (lesson != nullptr)
        film->learn(lesson->positions.size(), lesson_paths, fragments_of(*lesson, same, {0, 0}), shapes);
    ImageF light = expose(*film, settings, texels, same, shapes);

    if (const auto edges = shapes.needs_paths() ? std::vector<glm::ivec2>() : find_edges(light, texels);
        !edges.empty()) {
        constexpr int width = 256;
        settings.size = {width, (int(edges.size()) + width - 1) / width};
        settings.samples = samples;
        film = trace::Film::make(settings);
        const auto edge_of = [&](glm::ivec2 pixel) {
            return edges[std::min<std::size_t>(pixel.y * width + pixel.x, edges.size() - 1)];
        };
        const ImageF smooth = expose(*film, settings, texels, edge_of, shapes);
        for (std::size_t i = 0; i < edges.size(); ++i) light.at(edges[i].x, edges[i].y) = smooth.data()[i];
    }
    for (std::size_t i = 0; i < light.count(); ++i) light.data()[i].a = float(texels.positions.data()[i].w > 0);
    return light;
}

}  // namespace tintype
