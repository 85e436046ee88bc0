#pragma once

#include <array>
#include <cstdint>
#include <cstring>

// Images are examined a tile at a time, so that the work stays in the cache and takes little memory.
namespace tintype::comparing {

// Eight neighbours in a row. A comparison gives a mask: -1 where true and 0 where false.
using Lanes [[gnu::vector_size(16)]] = std::int16_t;
constexpr int lane_count = 8;
using Floats [[gnu::vector_size(sizeof(float) * lane_count)]] = float;

constexpr int level = 8;  // Planes count in eighths of a level.

inline Lanes all(int value) {
    return Lanes{} + static_cast<std::int16_t>(value);
}

inline Lanes min(Lanes a, Lanes b) {
    return a < b ? a : b;
}

inline Lanes max(Lanes a, Lanes b) {
    return a > b ? a : b;
}

inline Lanes abs(Lanes a) {
    return max(a, -a);
}

inline Lanes clamp(Lanes a, int low, int high) {
    return min(max(a, all(low)), all(high));
}

inline int sum(Lanes a) {
    int total = 0;
    for (int lane = 0; lane < lane_count; ++lane) total += a[lane];
    return total;
}

inline int largest_lane(Lanes a) {
    int most = a[0];
    for (int lane = 1; lane < lane_count; ++lane) most = a[lane] > most ? a[lane] : most;
    return most;
}

inline bool any(Lanes mask) {
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), &mask, sizeof mask);
    return (halves[0] | halves[1]) != 0;
}

// One number for each pixel of a tile, and of a halo of neighbouring pixels around it.
class Plane {
public:
    static constexpr int width = 128;
    static constexpr int height = 64;
    static constexpr int halo = 5;
    static constexpr int down = width + 2 * lane_count;  // From one row to the next.

    // (0, 0) is the tile's top left pixel.
    static constexpr int index(int x, int y) { return (y + halo + 1) * down + x + lane_count; }

    Lanes operator[](int index) const {
        Lanes lanes;
        std::memcpy(&lanes, &values_[index], sizeof lanes);
        return lanes;
    }
    void set(int index, Lanes lanes) { std::memcpy(&values_[index], &lanes, sizeof lanes); }

    std::int16_t* row(int y) { return &values_[index(0, y)]; }
    const std::int16_t* row(int y) const { return &values_[index(0, y)]; }
    void clear() { values_.fill(0); }

private:
    // A spare row at each end lets a loop over the whole halo read its neighbours.
    alignas(Lanes) std::array<std::int16_t, std::size_t{height + 2 * (halo + 1)} * down> values_{};
};

// Calls body(index) for the tile's rows and `margin` more above and below, halos included.
template <class Body>
void for_lanes(int margin, Body body) {
    const int end = Plane::index(-lane_count, Plane::height + margin);
    for (int i = Plane::index(-lane_count, -margin); i < end; i += lane_count) body(i);
}

struct Range {
    Lanes low;
    Lanes high;
};

// Of read(i) for the 3x3 pixels around `index`.
template <class Read>
Range range_3x3(int index, Read read) {
    Range range{read(index), read(index)};
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            const Lanes value = read(index + y * Plane::down + x);
            range = {min(range.low, value), max(range.high, value)};
        }
    }
    return range;
}

}  // namespace tintype::comparing
