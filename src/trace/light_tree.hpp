#pragma once

#include "trace/light.hpp"

namespace tintype::trace {

// Chooses one of many lights by how much it may give a point, in logarithmic time: Conty Estevez and Kulla, "Importance
// Sampling of Many Lights with Adaptive Tree Splitting", 2018.
class LightTree {
public:
    explicit LightTree(std::vector<Light> lights);  // At least one.

    const std::vector<Light>& lights() const { return lights_; }

    struct Choice {
        const Light* light;  // Null if none reaches the point.
        float probability;
    };

    // `normal` may be 0. `u` is left uniform, so that it can be used again.
    Choice choose(glm::vec3 position, glm::vec3 normal, float& u) const;
    float probability(const Light& light, glm::vec3 position, glm::vec3 normal) const;

    // Calls visit(light, sample) for each light that paths can hit and that lies on the ray.
    void for_each_hit(const Ray& ray, const auto& visit, std::uint32_t index = 0) const {
        const Node& node = nodes_[index];
        if (node.second_child == 0) {
            if (const Light& light = lights_[node.light]; light.is_hit_by_paths)
                if (const std::optional<LightSample> hit = light.intersect(ray)) visit(light, *hit);
        } else if (node.may_meet(ray)) {
            for_each_hit(ray, visit, index + 1);
            for_each_hit(ray, visit, node.second_child);
        }
    }

private:
    struct Node {
        glm::vec3 centre{0};
        float radius = 0;
        float power = 0;
        float range = 0;
        // Light leaves within `spread` radians of `axis`, and fades out over `falloff` more.
        glm::vec3 axis{0, 0, 1};
        float spread = pi;
        float falloff = 0;
        float cos_spread = -1, sin_spread = 0, cos_falloff = 1;
        bool is_uniform = false;         // None of its lights has a direction or a range.
        std::uint32_t second_child = 0;  // The first follows it. A leaf has none.
        std::uint32_t parent = 0;
        std::uint32_t light = 0;

        static Node of(const Light& light);
        static Node around(const Node& a, const Node& b);
        float importance(glm::vec3 position, glm::vec3 normal) const;
        bool may_meet(const Ray& ray) const;
    };

    std::uint32_t build(std::span<Node> leaves, int depth);
    float share_of_first(std::uint32_t parent, glm::vec3 position, glm::vec3 normal) const;

    std::vector<Light> lights_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> leaf_of_light_;
};

}  // namespace tintype::trace
