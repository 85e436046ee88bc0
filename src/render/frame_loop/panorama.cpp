#include "render/frame_loop/panorama.hpp"

#include "base/parallel.hpp"
#include "image/convert.hpp"

#include <glm/gtc/constants.hpp>

namespace tintype {
namespace {

// The tangent of a face's half angle. The face has two extra pixels on each side, for filtering.
double face_half_width(int side) {
    return side / (side - 4.0);
}

// Calls visit(x, y, face, the pixel position in that face, the factor from that face's depth to distance).
void for_each_direction(glm::ivec2 size, int side, const auto& visit) {
    const std::array<Viewpoint, 6> faces = cube_faces({});
    parallel_for(size.y, 16, [&](int begin, int end) {
        for (int y = begin; y < end; ++y) {
            for (int x = 0; x < size.x; ++x) {
                const double turn = ((x + 0.5) / size.x - 0.5) * glm::two_pi<double>(),
                             polar = (y + 0.5) / size.y * glm::pi<double>();
                const glm::dvec3 ray(std::sin(polar) * std::sin(turn), std::cos(polar),
                                     -std::sin(polar) * std::cos(turn));
                const auto face = std::ranges::max_element(
                    faces, {}, [&](const Viewpoint& one) { return glm::dot(one.forward(), ray); });
                const glm::dvec3 seen = ray * glm::dmat3(face->to_world);
                visit(x, y, face - faces.begin(),
                      (glm::dvec2(seen.x, -seen.y) / (-seen.z * face_half_width(side)) + 1.0) * (side / 2.0),
                      -1 / seen.z);
            }
        }
    });
}

}  // namespace

std::vector<SubView> panorama_faces(glm::ivec2 size) {
    // At the centre of a face, its pixels then cover the same angle as the panorama's.
    const int side = int(std::max(size.x, 2 * size.y) / glm::pi<double>()) + 6;
    std::vector<SubView> sub_views;
    sub_views.reserve(6);
    for (int face = 0; face < 6; ++face)
        sub_views.push_back({{side, side}, [=](const Viewpoint& camera) {
                                 Viewpoint aimed = cube_faces(camera).at(face);
                                 aimed.low = -(aimed.high = glm::dvec2(face_half_width(side)));
                                 return aimed;
                             }});
    return sub_views;
}

ImageF stitch_panorama(const std::vector<ImageF>& faces, glm::ivec2 size) {
    ImageF whole(size.x, size.y);
    for_each_direction(size, faces[0].width(), [&](int x, int y, std::size_t face, glm::dvec2 position, double) {
        whole.at(x, y) = sample_bilinear(faces[face], position);
    });
    return whole;
}

Aovs stitch_panorama(const std::vector<Aovs>& faces, glm::ivec2 size) {
    Aovs whole;
    faces[0].for_each_layer([&]<class Pixel>(Raster<Pixel> Aovs::*layer) {
        whole.*layer = {size.x, size.y};
        for_each_direction(size, faces[0].depth.width(),
                           [&](int x, int y, std::size_t face, glm::ivec2 at, double slant) {
                               (whole.*layer).at(x, y) = (faces[face].*layer).at(at.x, at.y);
                               if constexpr (std::is_same_v<Pixel, float>) whole.depth.at(x, y) *= float(slant);
                           });
    });
    return whole;
}

}  // namespace tintype
