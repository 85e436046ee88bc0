#include "render/geometry/small_triangles.hpp"

#include "base/parallel.hpp"
#include "base/profile.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace tintype {
namespace {

constexpr int block_size = 256;
using Lane = std::array<float, block_size>;

// Some triangles in pixels, whose centres lie at whole numbers. Each loop over them is one that the compiler
// vectorises.
struct TriangleBlock {
    std::array<Lane, 3> x, y, z;  // Of each corner.
    Lane least_w;
    std::array<int, block_size> is_kept;

    void project(const glm::mat4& m) {
        least_w.fill(std::numeric_limits<float>::infinity());
        for (int k = 0; k < 3; ++k) {
            for (int i = 0; i < block_size; ++i) {
                const float a = x[k][i], b = y[k][i], c = z[k][i];
                const float w = m[0].w * a + m[1].w * b + m[2].w * c + m[3].w;
                x[k][i] = (m[0].x * a + m[1].x * b + m[2].x * c + m[3].x) / w;
                y[k][i] = (m[0].y * a + m[1].y * b + m[2].y * c + m[3].y) / w;
                least_w[i] = std::min(least_w[i], w);
            }
        }
    }

    // The driver may put each corner up to `snapping` + `rounding` / w away. A triangle is kept if its box holds
    // several centres, or if it may cover the only one.
    void test(float rounding, glm::vec2 last_pixel) {
        constexpr float snapping = 1.0F / 256;
        for (int i = 0; i < block_size; ++i) {
            const float error = snapping + rounding / least_w[i];
            const auto first_in = [&](const std::array<Lane, 3>& at, float last) {
                const float low = clamped(std::min(std::min(at[0][i], at[1][i]), at[2][i]) - error, 0, last + 1);
                return last + 1 - float(int(last + 1 - low));
            };
            const auto last_in = [&](const std::array<Lane, 3>& at, float last) {
                return float(int(clamped(std::max(std::max(at[0][i], at[1][i]), at[2][i]) + error, -1, last) + 1)) - 1;
            };
            const float left = first_in(x, last_pixel.x), right = last_in(x, last_pixel.x);
            const float bottom = first_in(y, last_pixel.y), top = last_in(y, last_pixel.y);
            float lowest = 0, highest = 0;
            for (int k = 0; k < 3; ++k) {
                const float ax = x[k][i] - left, ay = y[k][i] - bottom, bx = x[(k + 1) % 3][i] - left,
                            by = y[(k + 1) % 3][i] - bottom;
                const float reach = std::abs(ax) + std::abs(ay) + std::abs(bx) + std::abs(by);
                const float side = ax * by - ay * bx, doubt = (error + 1e-6F * reach) * (reach + 2 * error);
                lowest = std::min(lowest, side + doubt);
                highest = std::max(highest, side - doubt);
            }
            const int has_centres = int(left <= right) & int(bottom <= top);
            const int may_cover = int(left < right) | int(bottom < top) | int(lowest == 0) | int(highest == 0);
            // One that reaches the eye's plane is left to the driver's clipper.
            is_kept[i] = int(!(least_w[i] > rounding)) | (has_centres & may_cover);
        }
    }

    // A NaN gives `low`.
    static float clamped(float value, float low, float high) { return std::min(std::max(low, value), high); }
};

}  // namespace

bool has_many_small_triangles(const Mesh& mesh, const View& view) {
    constexpr std::size_t fewest = 50'000;
    return mesh.triangle_count() > std::max(fewest, std::size_t(view.size.x) * view.size.y / 4);
}

std::vector<std::uint32_t> cull_small_triangles(const Mesh& mesh, const glm::dmat4& mesh_to_render, const View& view) {
    const ProfileScope phase("cull small triangles");
    constexpr int batch_size = 1 << 15;
    constexpr float float_error = 1e-6F;
    const glm::dvec2 half = glm::dvec2(view.size) / 2.0;
    const glm::dmat4 render_to_pixel =
        glm::scale(glm::translate(glm::dmat4(1), {half - 0.5, 0}), {half, 1}) * view.render_to_clip();
    const glm::mat4 to_pixel = render_to_pixel * mesh_to_render;

    // A float's rounding grows with the largest term that goes into it.
    const auto magnitudes = [](glm::dmat4 matrix) {
        for (int i = 0; i < 4; ++i) matrix[i] = glm::abs(matrix[i]);
        return matrix;
    };
    const glm::dvec4 terms = magnitudes(render_to_pixel) * magnitudes(mesh_to_render) *
                             glm::dvec4(glm::max(-mesh.bounds.low, mesh.bounds.high), 1);
    const float rounding =
        float_error * float(std::max(terms.x, terms.y) + terms.w * std::max(view.size.x, view.size.y));

    const int count = int(mesh.triangle_count());
    std::vector<std::vector<std::uint32_t>> batches((count + batch_size - 1) / batch_size);
    parallel_for(count, batch_size, [&, last_pixel = glm::vec2(view.size - 1)](int begin, int end) {
        std::vector<std::uint32_t>& kept = batches[begin / batch_size];
        TriangleBlock block{};
        for (int first = begin; first < end; first += block_size) {
            const int size = std::min(block_size, end - first);
            for (int i = 0; i < size; ++i) {
                for (int k = 0; k < 3; ++k) {
                    const glm::vec3& position = mesh.positions[mesh.vertex_at(3 * std::size_t(first + i) + k)];
                    std::tie(block.x[k][i], block.y[k][i], block.z[k][i]) =
                        std::tie(position.x, position.y, position.z);
                }
            }
            block.project(to_pixel);
            block.test(rounding, last_pixel);
            for (int i = 0; i < size; ++i)
                if (block.is_kept[i] != 0)
                    for (const std::uint32_t index : mesh.triangle(first + i)) kept.push_back(index);
        }
    });
    std::vector<std::uint32_t> indices;
    for (const std::vector<std::uint32_t>& batch : batches) indices.insert(indices.end(), batch.begin(), batch.end());
    return indices;
}

}  // namespace tintype
