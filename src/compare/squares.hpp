#pragma once

#include "compare/evidence.hpp"

#include <functional>

namespace tintype::comparing {

// Sums count(cell) over squares that overlap by half, from 64 pixels wide up to the whole image, because a change may
// be of any size. Calls report(cell) for the cells of each square for which fails(sum, side in pixels) is true.
template <class Count, class Fails, class Report>
void judge_squares(Raster<Cell>& cells, Count count, Fails fails, Report report) {
    using Counts = decltype(count(Cell{}));
    const auto shrink = [](const auto& fine, int factor, auto read) {
        Raster<Counts> coarse((fine.width() + factor - 1) / factor, (fine.height() + factor - 1) / factor, Counts(0));
        for_each_in(coarse, bounds_of(coarse), [&](Counts& total, int x, int y) {
            for_each_in(fine, {x * factor, y * factor, factor, factor},
                        [&](const auto& part, int, int) { total += read(part); });
        });
        return coarse;
    };

    int side = 32 / Cell::side;
    Raster<Counts> quarters = shrink(cells, side, count);
    Raster<std::uint8_t> failed(quarters.width(), quarters.height(), 0);
    const int finest = side;
    while (true) {
        const int scale = side / finest;
        for_each_in(quarters, bounds_of(quarters), [&](const Counts&, int x, int y) {
            Counts total(0);
            for_each_in(quarters, {x, y, 2, 2}, [&](const Counts& quarter, int, int) { total += quarter; });
            if (!fails(total, 2 * side * Cell::side)) return;
            for_each_in(failed, {x * scale, y * scale, 2 * scale, 2 * scale}, [](auto& flag, int, int) { flag = 1; });
        });
        if (quarters.width() <= 2 && quarters.height() <= 2) break;
        quarters = shrink(quarters, 2, std::identity{});
        side *= 2;
    }
    for_each_in(failed, bounds_of(failed), [&](std::uint8_t flag, int x, int y) {
        if (!flag) return;
        for_each_in(cells, {x * finest, y * finest, finest, finest}, [&](Cell& cell, int, int) { report(cell); });
    });
}

}  // namespace tintype::comparing
