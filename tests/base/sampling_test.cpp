#include "base/sampling.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <set>

namespace tintype {

TEST_CASE("samples take one row and one column each, and centre on the pixel") {
    for (const int count : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16, 30, 64, 100, 4096}) {
        for (const int seed : {0, 77}) {
            CAPTURE(count);
            std::set<double> columns, rows;
            glm::dvec2 sum(0);
            for (const glm::dvec2& offset : pixel_sample_offsets(count, seed)) {
                columns.insert(offset.x);
                rows.insert(offset.y);
                sum += offset;
            }
            CHECK(std::ssize(columns) == count);
            CHECK(std::ssize(rows) == count);
            CHECK(std::abs(sum.x) + std::abs(sum.y) < 1e-9);
        }
    }
}

}  // namespace tintype
