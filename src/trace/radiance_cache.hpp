#pragma once

#include "trace/math.hpp"

#include <span>
#include <vector>

namespace tintype::trace {

// The mean light that leaves small patches of the surfaces, so that a path can end where it first meets a known one. It
// is a hash table of cells, as in Binder et al., "Massively Parallel Path Space Filtering", 2019. Whole paths fill it.
class RadianceCache {
public:
    struct Key {
        std::uint32_t place;
        std::uint32_t check;  // A second hash, which is never 0.
    };

    // A path that arrived in a cell with this throughput went on to bring this much light.
    struct Visit {
        Key key;
        glm::vec3 throughput;
        glm::vec3 light;
    };

    void learn(std::span<const Visit> visits);
    void finish();  // Keeps the cells that had enough visits.

    bool empty() const { return cells_.empty(); }

    // Null if the cell is not known. It must not be empty.
    const glm::vec3* find(Key key) const {
        const Cell& cell = cells_[slot_of(cells_, key, [](const Cell& one) { return one.check; })];
        return cell.check != 0 ? &cell.radiance : nullptr;
    }

private:
    struct Cell {
        std::uint32_t check = 0;
        glm::vec3 radiance{0};
    };
    struct Sum : Visit {
        int count;
    };

    // Linear probing, in a table whose size is a power of two.
    static std::size_t slot_of(const auto& table, Key key, const auto& check_of) {
        std::size_t slot = key.place & (table.size() - 1);
        while (check_of(table[slot]) != 0 && check_of(table[slot]) != key.check) slot = (slot + 1) & (table.size() - 1);
        return slot;
    }

    std::vector<Sum> sums_;
    std::size_t used_sums_ = 0;
    std::vector<Cell> cells_;
};

}  // namespace tintype::trace
