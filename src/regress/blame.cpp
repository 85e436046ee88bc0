#include "regress/blame.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace tintype {
namespace {

// An object's anti-aliased rim reaches into pixels whose centres miss it.
int part_at_or_beside(const Raster<std::int32_t>& parts, int x, int y) {
    for (const int dy : {0, -1, 1})
        for (const int dx : {0, -1, 1})
            if (const int part =
                    parts.at(std::clamp(x + dx, 0, parts.width() - 1), std::clamp(y + dy, 0, parts.height() - 1));
                part != 0)
                return part;
    return 0;
}

}  // namespace

std::vector<Share> blame_objects(const Raster<std::uint8_t>& changed, const Raster<std::int32_t>& parts,
                                 const Pose& pose) {
    std::vector<std::int64_t> by_part(pose.parts.size() + 1);
    double total = 0;
    for (int y = 0; y < changed.height(); ++y) {
        for (int x = 0; x < changed.width(); ++x) {
            if (changed.at(x, y) == 0) continue;
            ++by_part[part_at_or_beside(parts, x, y)];
            ++total;
        }
    }
    std::map<std::string, double> by_name;
    for (std::size_t i = 0; i < by_part.size(); ++i)
        if (by_part[i] > 0)
            by_name[i == 0 ? "background" : pose.parts[i - 1].object->label()] += double(by_part[i]) / total;

    std::vector<Share> shares;
    shares.reserve(by_name.size());
    for (const auto& [name, share] : by_name) shares.push_back({name, share});
    std::ranges::stable_sort(shares, std::greater(), &Share::share);
    constexpr std::size_t most_named = 5;
    shares.resize(std::min(shares.size(), most_named));
    std::erase_if(shares, [largest = shares.empty() ? 0 : shares[0].share](const Share& item) {
        return item.share < std::min(0.01, largest);
    });
    return shares;
}

std::string blame_text(const std::vector<Share>& shares) {
    std::vector<std::string> parts;
    parts.reserve(shares.size());
    for (const auto& [name, share] : shares)
        parts.push_back(fmt::format("{}: {:.0f}%{}", name, 100 * share, parts.empty() ? " of the change" : ""));
    return join(parts, "; ");
}

}  // namespace tintype
