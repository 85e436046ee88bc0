#include "base/cache.hpp"

#include <doctest/doctest.h>

namespace tintype {

TEST_CASE("a cache drops what was used longest ago, by bytes and by count") {
    Cache<int> cache({.bytes = 10, .entries = 3});
    cache.insert("a", 1, 4);
    cache.insert("b", 2, 4);
    cache.find("a");
    cache.insert("c", 3, 4);
    CHECK(cache.find("b") == nullptr);
    cache.insert("too large", 4, 11);
    cache.insert("d", 5, 0);
    CHECK(*cache.find("a") == 1);
    cache.insert("e", 6, 0);
    CHECK(cache.find("c") == nullptr);
    CHECK(cache.find("too large") == nullptr);
}

}  // namespace tintype
