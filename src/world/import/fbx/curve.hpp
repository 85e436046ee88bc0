#pragma once

#include "world/import/fbx/objects.hpp"

namespace tintype::fbx {

// One animated number. It holds its first and last values outside its keys.
class Curve {
public:
    Curve(const Document& document, const Object& object);

    bool empty() const { return keys_.empty(); }
    double start() const { return keys_.front().time; }
    double end() const { return keys_.back().time; }
    std::size_t bytes() const { return keys_.size() * sizeof(Key); }

    double at(double time) const;

private:
    // The pairs are for the left and the right.
    struct Key {
        double time;  // Seconds.
        double value;
        std::uint32_t flags = 0;
        glm::vec2 slopes{0};
        glm::vec2 weights{1.0F / 3};  // How far the handles reach, as shares of the time to the next key that way.
    };

    void read_attributes(const Document& document, const Object& object);
    void choose_slopes(std::size_t index, glm::dvec3 tension_continuity_bias);

    std::vector<Key> keys_;
};

}  // namespace tintype::fbx
