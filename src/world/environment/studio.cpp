#include "world/environment/studio.hpp"

#include "world/environment/equirect.hpp"

#include <array>
#include <vector>

namespace tintype {
namespace {

class SoftBox {
public:
    // Angles are in degrees; the azimuth runs from +Z toward +X, like the camera's.
    SoftBox(float azimuth, float elevation, glm::vec2 angular_size, float radiance)
        : half_size_(glm::tan(glm::radians(angular_size / 2.0F))), radiance_(radiance) {
        const float yaw = glm::radians(azimuth), pitch = glm::radians(elevation);
        axes_[2] = {std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)};
        axes_[0] = {std::cos(yaw), 0, -std::sin(yaw)};
        axes_[1] = glm::cross(axes_[2], axes_[0]);
    }

    float radiance(glm::vec3 direction) const {
        const glm::vec3 local = direction * axes_;
        if (local.z <= 0.5F) return 0;
        const glm::vec2 offset = glm::abs(glm::vec2(local)) / (local.z * half_size_);
        const glm::vec2 inside = 1.0F - glm::smoothstep(0.75F, 1.25F, offset);
        return radiance_ * inside.x * inside.y;
    }

private:
    glm::mat3 axes_{};
    glm::vec2 half_size_;
    float radiance_;
};

float room_radiance(float up) {
    const float floor = glm::mix(0.13F, 0.24F, glm::smoothstep(-0.9F, -0.1F, up));
    const float walls = glm::mix(0.42F, 0.30F, glm::smoothstep(0.1F, 0.9F, up));
    return glm::mix(floor, walls, glm::smoothstep(-0.12F, 0.08F, up));
}

}  // namespace

ImageF studio_environment() {
    const std::array boxes{SoftBox(-15, 42, {40, 34}, 6.0F),   // Key.
                           SoftBox(88, 16, {26, 50}, 1.7F),    // Fill.
                           SoftBox(168, 36, {18, 46}, 5.0F),   // Rim.
                           SoftBox(250, 20, {30, 40}, 2.2F)};  // For views from behind.
    ImageF image(256, 128);
    std::vector<glm::vec3> equator(image.width());
    for (int x = 0; x < image.width(); ++x)
        equator[x] = equirect_direction({(float(x) + 0.5F) / float(image.width()), 0.5F});
    for (int y = 0; y < image.height(); ++y) {
        const glm::vec3 meridian = equirect_direction({0.5F, (float(y) + 0.5F) / float(image.height())});
        for (int x = 0; x < image.width(); ++x) {
            const glm::vec3 direction(equator[x].x * meridian.x, meridian.y, equator[x].z * meridian.x);
            float radiance = room_radiance(direction.y);
            for (const SoftBox& box : boxes) radiance += box.radiance(direction);
            image.at(x, y) = {glm::vec3(radiance), 1};
        }
    }
    return image;
}

}  // namespace tintype
