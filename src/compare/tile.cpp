#include "compare/tile.hpp"

#include "compare/levels.hpp"

#include <cmath>

namespace tintype::comparing {
namespace {

static_assert(LevelRun::capacity >= Plane::width + 2 * Plane::apron);

Rect with_apron(Rect area, glm::ivec2 image_size) {
    constexpr int apron = Plane::apron;
    return intersect({area.x - apron, area.y - apron, area.width + 2 * apron, area.height + 2 * apron},
                     {0, 0, image_size.x, image_size.y});
}

void paint(Plane& plane, Rect area, Rect tile, std::int16_t value) {
    for (int y = area.y; y < area.y + area.height; ++y) {
        std::fill_n(plane.row(y - tile.y) + area.x - tile.x, area.width, value);
    }
}

void find_counted(Tile& tile, Rect reach, const std::vector<Rect>& ignore) {
    tile.whole = reach.width == Plane::width + 2 * Plane::apron && reach.height == Plane::height + 2 * Plane::apron;
    tile.counted.clear();
    paint(tile.counted, reach, tile.area, -1);
    for (const Rect& ignored : ignore) {
        const Rect part = intersect(ignored, reach);
        paint(tile.counted, part, tile.area, 0);
        tile.whole = tile.whole && part.width == 0;
    }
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

    void add(const LevelRun& run, int first, int count, const std::int16_t* __restrict counted, float pixel_limit,
             std::int16_t* __restrict marks) {
        for (int x = 0; x < count; ++x) {
            const int i = first + x;
            float worst = 255 * float(run.non_finite[i]);  // The least that a NaN can be said to be off by.
            float square = worst * worst;
            for (int c = 0; c < 4; ++c) {
                const float error = std::abs(run.actual[c][i] - run.expected[c][i]);
                square += error * error;
                worst = std::max(worst, error);
            }
            const std::int32_t differs = run.differs[i] & counted[x];
            squares[x] += square * float(differs);
            largest[x] = std::max(largest[x], worst * float(differs));
            differing[x] += differs;
            const int outright = worst >= pixel_limit ? mark::outright : 0;
            marks[x] = std::int16_t(-differs & (run.non_finite[i] ? mark::non_finite : outright));
        }
    }

    void add_to(ErrorSums& sums) const {
        for (int x = 0; x < Plane::width; ++x) {
            sums += {.differing = differing[x], .largest = largest[x], .squares = squares[x]};
        }
    }
};

void blank_uncounted(Tile& tile) {
    for (auto* image : {&tile.expected, &tile.actual}) {
        for (Plane& plane : *image) for_lanes(Plane::apron, [&](int i) { plane.set(i, plane[i] & tile.counted[i]); });
    }
}

void find_errors(Tile& tile) {
    Lanes translucent{};
    Lanes largest{};
    for_lanes(Plane::apron, [&](int i) {
        Lanes error{};
        for (int c = 0; c < 4; ++c) error = max(error, abs(tile.actual[c][i] - tile.expected[c][i]));
        error &= tile.counted[i];
        tile.error.set(i, error);
        largest = max(largest, error);
        translucent |=
            ((tile.expected[3][i] ^ all(255 * level)) | (tile.actual[3][i] ^ all(255 * level))) & tile.counted[i];
    });
    tile.channels = any(translucent) ? 4 : 3;
    tile.largest_error = 0;
    for (int lane = 0; lane < lane_count; ++lane) tile.largest_error = std::max<int>(tile.largest_error, largest[lane]);
}

}  // namespace

std::int64_t count_judged_pixels(glm::ivec2 size, const std::vector<Rect>& ignore) {
    std::vector<Rect> by_left = ignore;
    for (Rect& area : by_left) area = intersect(area, {0, 0, size.x, size.y});
    std::ranges::sort(by_left, {}, &Rect::x);

    std::int64_t count = std::int64_t{size.x} * size.y;
    for (int y = 0; y < size.y; ++y) {
        int covered_to = 0;
        for (const Rect& area : by_left) {
            if (y < area.y || y >= area.y + area.height || area.x + area.width <= covered_to) continue;
            count -= area.x + area.width - std::max(area.x, covered_to);
            covered_to = area.x + area.width;
        }
    }
    return count;
}

bool has_equal_bytes(const Inputs& inputs, Rect area) {
    return std::visit(
        [&]<class Image>(const Image& expected) {
            const auto* actual = std::get_if<Image>(&inputs.actual);
            if (!actual) return false;
            const Rect reach = with_apron(area, expected.size());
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
    const Rect reach = with_apron(area, size_of(inputs.expected));
    const int left = area.x - reach.x;
    tile.area = area;
    tile.marks.clear();
    find_counted(tile, reach, inputs.options.ignore);

    LevelRun run;
    ColumnErrors errors;
    for (int y = reach.y - area.y; y < reach.y + reach.height - area.y; ++y) {
        read_levels(inputs.expected, inputs.actual, inputs.options.content, {reach.x, area.y + y}, reach.width, run);
        for (int c = 0; c < 4; ++c) {
            quantize(run.expected[c].data(), reach.width, tile.expected[c].row(y) - left);
            quantize(run.actual[c].data(), reach.width, tile.actual[c].row(y) - left);
        }
        if (y >= 0 && y < area.height) {
            errors.add(run, left, area.width, tile.counted.row(y), pixel_limit, tile.marks.row(y));
        }
    }
    errors.add_to(sums);
    if (!tile.whole) blank_uncounted(tile);
    find_errors(tile);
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
