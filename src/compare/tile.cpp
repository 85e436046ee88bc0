#include "compare/tile.hpp"

#include "compare/levels.hpp"

#include <bit>
#include <cmath>

namespace tintype::comparing {
namespace {

static_assert(LevelRun::capacity >= Plane::width + 2 * Plane::halo);

Rect with_halo(Rect area, glm::ivec2 image_size) {
    return intersect(with_margin(area, Plane::halo), {0, 0, image_size.x, image_size.y});
}

void paint(Plane& plane, Rect area, Rect tile, std::int16_t value) {
    for (int y = area.y; y < area.y + area.height; ++y) {
        std::fill_n(plane.row(y - tile.y) + area.x - tile.x, area.width, value);
    }
}

void find_counted(Tile& tile, Rect reach, const CompareOptions& options) {
    tile.whole = reach.width == Plane::width + 2 * Plane::halo && reach.height == Plane::height + 2 * Plane::halo;
    tile.counted.clear();
    paint(tile.counted, reach, tile.area, -1);
    for (const Rect& ignored : options.ignore) {
        const Rect part = intersect(ignored, reach);
        paint(tile.counted, part, tile.area, 0);
        tile.whole = tile.whole && part.width == 0;
    }
    if (!options.mask) return;
    for_each_in(*options.mask, reach, [&](std::uint8_t is_masked, int x, int y) {
        if (is_masked == 0) return;
        tile.counted.row(y - tile.area.y)[x - tile.area.x] = 0;
        tile.whole = false;
    });
}

void quantize(const float* values, int count, std::int16_t* out) {
    constexpr int lift = 1 << 15;  // Makes the value positive, so that the cast rounds down.
    for (int i = 0; i < count; ++i) out[i] = std::int16_t(int(values[i] * level + (lift + 0.5F)) - lift);
}

// Sums for each column, which unlike one sum can be vectorised.
struct ColumnErrors {
    std::array<float, Plane::width> squares{};
    std::array<float, Plane::width> largest{};
    std::array<std::int32_t, Plane::width> differing{};

    void add(const LevelRun& run, int first, int count, const std::int16_t* counted, float pixel_limit,
             std::int16_t* marks) {
        std::array<std::int32_t, Plane::width> differs;
        std::array<float, Plane::width> worst;
        for (int x = 0; x < count; ++x) differs[x] = run.differs[first + x] & counted[x];
        for (int x = 0; x < count; ++x) {
            float error = 255 * float(run.non_finite[first + x] & differs[x]);  // A NaN counts as 255 levels.
            float square = error * error;
            for (int c = 0; c < 4; ++c) {
                const float gap = std::abs(run.actual[c][first + x] - run.expected[c][first + x]) * float(differs[x]);
                square += gap * gap;
                error = error > gap ? error : gap;
            }
            worst[x] = error;
            squares[x] += square;
            largest[x] = largest[x] > error ? largest[x] : error;
            differing[x] += differs[x];
        }
        for (int x = 0; x < count; ++x) {
            const int non_finite = run.non_finite[first + x];
            const int failed = int(worst[x] >= pixel_limit) & ~non_finite;
            marks[x] = std::int16_t(-differs[x] & (non_finite * mark::non_finite | failed * mark::failed));
        }
    }

    void add_to(ErrorSums& sums) const {
        for (int x = 0; x < Plane::width; ++x) {
            sums += {.differing = differing[x], .largest = largest[x], .squares = squares[x]};
        }
    }
};

void load_levels(const Inputs& inputs, Rect reach, float pixel_limit, Tile& tile, ErrorSums& sums) {
    const Rect area = tile.area;
    const int left = area.x - reach.x;
    LevelRun run;
    ColumnErrors errors;
    for (int y = reach.y - area.y; y < reach.y + reach.height - area.y; ++y) {
        read_levels(inputs.expected, inputs.actual, inputs.options, {reach.x, area.y + y}, reach.width, run);
        for (int c = 0; c < 4; ++c) {
            quantize(run.expected[c].data(), reach.width, tile.expected[c].row(y) - left);
            quantize(run.actual[c].data(), reach.width, tile.actual[c].row(y) - left);
        }
        if (y >= 0 && y < area.height) {
            errors.add(run, left, area.width, tile.counted.row(y), pixel_limit, tile.marks.row(y));
        }
    }
    errors.add_to(sums);
}

// The fast path for opaque 8-bit pixels, which planes hold exactly. Returns false for any other.
bool load_opaque_bytes(const AnyImage& image, Rect reach, Rect area, std::array<Plane, 4>& planes) {
    static_assert(std::endian::native == std::endian::little);
    const auto* bytes = std::get_if<Image8>(&image);
    if (!bytes) return false;
    std::array<std::int32_t, LevelRun::capacity> words;
    for (int y = reach.y; y < reach.y + reach.height; ++y) {
        std::memcpy(words.data(), &bytes->at(reach.x, y), reach.width * sizeof(words[0]));
        std::int32_t common_bits = -1;
        for (int x = 0; x < reach.width; ++x) common_bits &= words[x];
        if (common_bits >> 24 != -1) return false;
        for (int c = 0; c < 3; ++c) {
            std::int16_t* row = planes[c].row(y - area.y) + reach.x - area.x;
            for (int x = 0; x < reach.width; ++x) row[x] = std::int16_t(((words[x] >> (8 * c)) & 255) * level);
        }
        std::fill_n(planes[3].row(y - area.y) + reach.x - area.x, reach.width, std::int16_t{255 * level});
    }
    return true;
}

// For planes that hold whole levels.
void sum_whole_errors(const Tile& tile, ErrorSums& sums) {
    for (int y = 0; y < tile.area.height; ++y) {
        static_assert(level == 1 << 3);
        int squares = 0;
        for (int c = 0; c < 3; ++c) {
            for (int x = 0; x < Plane::width; ++x) {
                const auto gap = std::int16_t(std::int16_t(tile.actual[c].row(y)[x] - tile.expected[c].row(y)[x]) >> 3);
                squares += gap * gap;
            }
        }
        std::int16_t differing = 0;
        std::int16_t largest = 0;
        for (const std::int16_t error : std::span(tile.error.row(y), Plane::width)) {
            differing = std::int16_t(differing + (error != 0));
            largest = std::max(largest, error);
        }
        sums += {.differing = differing, .largest = double(largest) / level, .squares = double(squares)};
    }
}

void blank_uncounted(Tile& tile) {
    for (auto* image : {&tile.expected, &tile.actual}) {
        for (Plane& plane : *image) for_lanes(Plane::halo, [&](int i) { plane.set(i, plane[i] & tile.counted[i]); });
    }
}

void find_errors(Tile& tile) {
    Lanes translucent{};
    Lanes largest{};
    for_lanes(Plane::halo, [&](int i) {
        Lanes error{};
        for (int c = 0; c < 4; ++c) error = max(error, abs(tile.actual[c][i] - tile.expected[c][i]));
        error &= tile.counted[i];
        tile.error.set(i, error);
        largest = max(largest, error);
        translucent |=
            ((tile.expected[3][i] ^ all(255 * level)) | (tile.actual[3][i] ^ all(255 * level))) & tile.counted[i];
    });
    tile.channels = any(translucent) ? 4 : 3;
    tile.largest_error = largest_lane(largest);
}

}  // namespace

std::int64_t count_judged_pixels(glm::ivec2 size, const CompareOptions& options) {
    if (options.ignore.empty() && !options.mask) return std::int64_t{size.x} * size.y;
    std::int64_t count = 0;
    std::vector<std::uint8_t> is_ignored(size.x);
    for (int y = 0; y < size.y; ++y) {
        std::ranges::fill(is_ignored, 0);
        if (options.mask && y < options.mask->height())
            std::copy_n(options.mask->row(y), std::min(size.x, options.mask->width()), is_ignored.begin());
        for (const Rect& area : options.ignore)
            if (const Rect part = intersect(area, {0, y, size.x, 1}); part.width > 0)
                std::fill_n(is_ignored.begin() + part.x, part.width, 1);
        count += std::ranges::count(is_ignored, 0);
    }
    return count;
}

bool has_equal_bytes(const Inputs& inputs, Rect area) {
    return std::visit(
        [&]<class Image>(const Image& expected) {
            const auto* actual = std::get_if<Image>(&inputs.actual);
            if (!actual) return false;
            const Rect reach = with_halo(area, expected.size());
            const std::size_t bytes = reach.width * sizeof(typename Image::Pixel);
            for (int y = reach.y; y < reach.y + reach.height; ++y) {
                const void* row = &expected.at(reach.x, y);
                if (std::memcmp(row, &actual->at(reach.x, y), bytes) != 0) return false;
            }
            return true;
        },
        inputs.expected);
}

void load_tile(const Inputs& inputs, Rect area, float pixel_limit, Tile& tile, ErrorSums& sums) {
    const Rect reach = with_halo(area, size_of(inputs.expected));
    tile.area = area;
    tile.marks.clear();
    find_counted(tile, reach, inputs.options);

    const bool opaque_bytes = load_opaque_bytes(inputs.expected, reach, area, tile.expected) &&
                              load_opaque_bytes(inputs.actual, reach, area, tile.actual);
    if (!opaque_bytes) load_levels(inputs, reach, pixel_limit, tile, sums);
    if (!tile.whole) blank_uncounted(tile);
    find_errors(tile);
    if (!opaque_bytes) return;
    sum_whole_errors(tile, sums);
    if (float(tile.largest_error) < pixel_limit * level) return;
    const Lanes least_failing = all(std::max(1, int(std::ceil(pixel_limit * level))));
    for_lanes(0, [&](int i) { tile.add_marks(i, tile.error[i] >= least_failing, mark::failed); });
}

void store_marks(const Tile& tile, Evidence& evidence) {
    for (int y = 0; y < tile.area.height; ++y) {
        std::copy_n(tile.marks.row(y), tile.area.width, &evidence.marks.at(tile.area.x, tile.area.y + y));
    }
    for_cells(tile, evidence.cells, [&](Cell& cell, int corner) {
        Lanes columns{};
        for (int y = 0; y < Cell::side; ++y) columns |= tile.marks[corner + y * Plane::down];
        for (int lane = 0; lane < lane_count; ++lane) cell.marks |= std::uint8_t(columns[lane]);
    });
}

}  // namespace tintype::comparing
