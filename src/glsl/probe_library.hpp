#pragma once

#include "glsl/stage.hpp"

#include <string>

// The GLSL that an instrumented shader calls, and the layout of the one storage block of integers that it reports in.
namespace tintype::glsl {

enum class ProbeMode {
    trace,               // Logs every assignment and branch of the chosen invocations.
    print,               // Logs the watched expressions instead.
    show,                // Keeps the watched expression for each pixel.
    footprint,           // Marks each fragment and vertex that could be traced.
    find_non_finite,     // Keeps the first invocation in which each operation makes a NaN or an infinity.
    explain,             // Logs the inputs of one such operation, the first time that it does so.
    replace_non_finite,  // Gives finite results to the operations whose word is set.
    coverage,            // Sets a bit for each statement that runs, and for each branch that is taken.
};

constexpr const char* probe_block = "TintypeProbes";

// The words at the start of the block. An invocation's id is its pixel from the top left and its layer, its
// vertex, its global id, or else its primitive and its invocation.
namespace probe_header {
constexpr int invocations = 0;  // How many have been chosen so far.
constexpr int wanted_id = 1;    // Three words. A negative one matches any.
constexpr int id_offset = 4;    // These three turn gl_FragCoord into the id: (x + offset x, y * sign + offset y).
constexpr int y_sign = 6;
constexpr int id_range = 7;    // The width and the height, for numbering the ids.
constexpr int depth_sign = 9;  // With 1 the smallest depth is seen, with -1 the largest, and with 0 the last.
constexpr int explained_site = 10;
constexpr int size = 12;
}  // namespace probe_header

// Each chosen invocation has a log of ivec4s, because llvmpipe compiles a store of a vector twice as fast as four of
// numbers. The first hold the words below. Each of the others holds the bits of up to three components, and then a site
// times 64 plus the code of a type.
namespace probe_log {
constexpr int id = 0;
constexpr int length = 3;  // In vectors.
constexpr int stage_and_flags = 4;
constexpr int depth = 5;
constexpr int instance = 6;
constexpr int tess_coord = 8;
constexpr int first_entry = 3;

enum Flag { is_discarded = 8, is_back_face = 16, is_complete = 32 };  // An `explain` is complete once it has its value.

constexpr int vectors = 1 << 16;
constexpr int longest_entry = 6;
constexpr int first_log = longest_entry;  // Invocations that are not chosen write before it.
constexpr int most = 64;                  // Logs in one draw.
}  // namespace probe_log

// For `show`, each pixel has these words.
namespace probe_pixel {
constexpr int nearness = 0;
constexpr int type = 1;
constexpr int value = 2;
constexpr int words = 6;
}  // namespace probe_pixel

// For `footprint`, each of the first vertices has a bit, and then each pixel.
namespace probe_footprint {
constexpr int vertices = 1 << 16;
constexpr int bits_in_a_word = 16;
}  // namespace probe_footprint

// The code of a type is scalar * 16 + (columns - 1) * 4 + (rows - 1). Doubles are logged as floats.
enum class ProbeScalar { real, integer, unsigned_integer, boolean };

constexpr int statements_in_a_word = 30;

struct ProbeDialect {
    std::string version;
    Stage stage;
    bool is_vulkan;
    bool is_layered = false;  // An earlier stage chooses the layer of each fragment.
};

struct ProbeLibrary {
    std::string before;  // Goes before the user's code.
    std::string after;
};

// It defines tintype_begin(), tintype_end(is_discarded), and tintype_probe(site, value), which returns the value. For
// coverage and operations it has a tintype_flagN for each site from `first_site` up to `end_site`. An operation's
// inputs go through tintype_input(value, tintype_taintN), and its result through tintype_checked(value, tintype_taintN,
// tintype_flagN). tintype_restart(tintype_flagN) empties the log if that operation is the one to explain.
ProbeLibrary probe_library(ProbeMode mode, const ProbeDialect& dialect, bool has_doubles, int first_site, int end_site);

}  // namespace tintype::glsl
