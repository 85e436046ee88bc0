#include "regress/blame.hpp"

#include "base/text.hpp"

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

}  // namespace

std::vector<ObjectShare> blame_objects(const Raster<std::uint8_t>& changed, const Raster<std::int32_t>& instances,
                                       const SceneSnapshot& snapshot) {
    std::vector<std::int64_t> by_instance(snapshot.instances.size() + 1);
    double total = 0;
    for (int y = 0; y < changed.height(); ++y) {
        for (int x = 0; x < changed.width(); ++x) {
            if (changed.at(x, y) == 0) continue;
            ++by_instance[instance_at_or_beside(instances, x, y)];
            ++total;
        }
    }
    std::map<std::string, double> by_name;
    for (std::size_t i = 0; i < by_instance.size(); ++i)
        if (by_instance[i] > 0)
            by_name[i == 0 ? "background" : snapshot.instances[i - 1].object->label()] +=
                double(by_instance[i]) / total;

    std::vector<ObjectShare> shares;
    shares.reserve(by_name.size());
    for (const auto& [name, share] : by_name) shares.push_back({name, share});
    std::ranges::stable_sort(shares, std::greater(), &ObjectShare::share);
    constexpr std::size_t max_named = 5;
    shares.resize(std::min(shares.size(), max_named));
    std::erase_if(shares, [largest = shares.empty() ? 0 : shares[0].share](const ObjectShare& item) {
        return item.share < std::min(0.01, largest);
    });
    return shares;
}

std::string blame_text(const std::vector<ObjectShare>& shares) {
    std::vector<std::string> texts;
    texts.reserve(shares.size());
    for (const auto& [name, share] : shares)
        texts.push_back(fmt::format("{}: {:.0f}%{}", name, 100 * share, texts.empty() ? " of the change" : ""));
    return join(texts, "; ");
}

}  // namespace tintype
