#include "regress/causes/blame.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tintype {
namespace {

// Also checks the neighbours, because an object's anti-aliased edge covers pixels whose centres miss the object.
int instance_at_or_beside(const Raster<std::int32_t>& instances, int x, int y) {
    for (const int dy : {0, -1, 1})
        for (const int dx : {0, -1, 1})
            if (const int instance = instances.at(std::clamp(x + dx, 0, instances.width() - 1),
                                                  std::clamp(y + dy, 0, instances.height() - 1));
                instance != 0)
                return instance;
    return 0;
}

using Names = std::array<std::string, 3>;

Names names_in_blame(const MeshInstance& instance, const SceneSnapshot& snapshot) {
    if (instance.object->model.empty()) return {instance.object->label()};
    return {instance.object->label(), snapshot.parts[instance.part - 1], instance.material->name};
}

}  // namespace

std::vector<ObjectShare> blame_objects(const Raster<std::uint8_t>& changed, const PartImage& parts) {
    const auto& [instances, snapshot] = parts;
    if (snapshot.instances.empty()) return {};
    std::vector<std::int64_t> by_instance(snapshot.instances.size() + 1);
    double total = 0;
    for (int y = 0; y < changed.height(); ++y) {
        for (int x = 0; x < changed.width(); ++x) {
            if (changed.at(x, y) == 0) continue;
            ++by_instance[instance_at_or_beside(instances, x, y)];
            ++total;
        }
    }
    std::map<Names, double> by_name;
    for (std::size_t i = 0; i < by_instance.size(); ++i)
        if (by_instance[i] > 0)
            by_name[i == 0 ? Names{"background"} : names_in_blame(snapshot.instances[i - 1], snapshot)] +=
                double(by_instance[i]) / total;

    auto shares = vector_of(by_name, [](const auto& entry) {
        return ObjectShare{entry.first[0], entry.first[1], entry.first[2], entry.second};
    });
    std::ranges::stable_sort(shares, std::greater(), &ObjectShare::share);
    constexpr std::size_t max_named = 5;
    shares.resize(std::min(shares.size(), max_named));
    std::erase_if(shares, [largest = shares.empty() ? 0 : shares[0].share](const ObjectShare& item) {
        return item.share < std::min(0.01, largest);
    });
    return shares;
}

std::vector<ObjectShare> blame_shown_objects(const ActiveJob& active, const Rendering& rendering,
                                             const Raster<std::uint8_t>& changed) {
    if (changed.count() == 0 || active.world.snapshot().instances.empty()) return {};
    if (rendering.is_drawn_by_passes) {
        std::optional<World> split = active.world.split_into_parts();
        return blame_objects(
            changed,
            active.renderer.render(split ? *split : active.world, {.encoded = false, .shown_objects = true}).parts);
    }
    if (rendering.parts.snapshot.scene) return blame_objects(changed, rendering.parts);
    return blame_objects(changed,
                         active.renderer.render(active.world, {.encoded = false, .data = true, .parts = true}).parts);
}

std::string blame_text(const std::vector<ObjectShare>& shares) {
    std::vector<std::string> texts;
    texts.reserve(shares.size());
    for (const auto& [name, part, material, share] : shares)
        texts.push_back(fmt::format("{}{}{}: {:.0f}%{}", name, part.empty() ? "" : ", part " + part,
                                    material.empty() ? "" : ", material " + material, 100 * share,
                                    texts.empty() ? " of the change" : ""));
    return join(texts, "; ");
}

}  // namespace tintype
