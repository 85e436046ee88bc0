#pragma once

#include <cstdint>

// What tintype refuses. docs/limits.md states the same figures.
namespace tintype::limits {

constexpr int image_side = 32768;
constexpr std::int64_t image_pixels = std::int64_t{1} << 28;  // Also of an image that is read.
constexpr int texture_side = 16384;                           // The least that OpenGL 4.5 promises.
constexpr std::int64_t scene_texture_pixels = std::int64_t{1} << 30;
constexpr std::uint64_t asset_bytes = (std::uint64_t{1} << 31) - 1;

// Past these an image is drawn in tiles: they are well within every driver's limits, and a few hundred megabytes of
// floats.
constexpr int untiled_side = 8192;
constexpr std::int64_t untiled_pixels = 1 << 24;
constexpr std::int64_t drawn_pixels = 1 << 26;  // Of a panorama, or of a tile with the margin that effects need.

constexpr std::uint64_t scene_bytes = 64 << 20;
constexpr int json_values = 4'000'000;
constexpr int json_depth = 256;
constexpr int extends_depth = 32;
constexpr int variants = 10'000;
constexpr int lights = 10'000;
constexpr std::size_t jobs = 1'000'000;
constexpr std::uint64_t job_file_bytes = std::uint64_t{4} << 30;  // Of all the files that a scene names.
constexpr std::size_t warnings = 20;  // Of one kind. Finding a warning's line costs a pass over the file.

constexpr std::size_t shader_bytes = 8 << 20;
constexpr std::size_t shader_includes = 4096;
constexpr std::size_t include_depth = 64;

constexpr std::int64_t model_vertices = 100'000'000;  // Counting each use by an index.
constexpr std::int64_t scene_parts = 2'000'000;       // Meshes placed, counting every copy of a model's.
constexpr std::int64_t instances = 2'000'000;         // Of one mesh.
constexpr std::int64_t scene_instances = 8'000'000;
constexpr std::int64_t scene_vertices = 2'000'000'000;    // That are drawn, counting every copy.
constexpr std::int64_t stored_vertices = model_vertices;  // Of all the different meshes.
constexpr std::int64_t strands_and_particles = 10'000'000;
constexpr std::int64_t particle_steps = 10'000'000'000;  // Summed over all particles.

constexpr int simulated_frames = 1'000'000;  // That compute shaders and Shadertoy buffers are stepped through.
constexpr std::int64_t compute_bytes = std::int64_t{1} << 30;
constexpr std::int64_t shadow_texels = std::int64_t{1} << 29;
// Sorted at once, so also the most in one pixel. They fill 128 MiB, the least that OpenGL 4.5 promises for a buffer.
constexpr std::size_t translucent_fragments = 1 << 22;
constexpr std::int64_t lightmap_texels = std::int64_t{1} << 27;

}  // namespace tintype::limits
