#pragma once

#include "regress/models/leniency.hpp"
#include "world/model/model.hpp"

namespace tintype {

// The numbers and modes that differ, such as "roughness 0.4, was 0.5". Those that have no effect are left out.
std::vector<std::string> material_value_changes(const Material& before, const Material& after, Leniency& leniency);

// The slots in which both materials have a map that takes effect.
struct SharedMap {
    std::string_view key;
    const Texture* before;
    const Texture* after;
};
std::vector<SharedMap> shared_maps(const Material& before, const Material& after);

// Compares values and images. Each pair of materials, and each pair of images, is compared once.
class MaterialChanges {
public:
    explicit MaterialChanges(Leniency& leniency) : leniency_(leniency) {}

    // Lines such as "material wood: normal_map is lost".
    const std::vector<std::string>& between(const Material& before, const Material& after);

private:
    Leniency& leniency_;
    std::map<std::pair<const Material*, const Material*>, std::vector<std::string>> materials_;
    std::map<std::string, std::string> images_;
};

}  // namespace tintype
