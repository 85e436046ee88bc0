#pragma once

#include <cstdint>

// Limits on input sizes. docs/limits.md states the same figures.
namespace tintype::limits {

constexpr int image_side = 32768;
constexpr std::int64_t image_pixels = std::int64_t{1} << 28;  // Applies to input images too.
constexpr int texture_side = 16384;                           // The minimum that OpenGL 4.5 guarantees.
constexpr std::int64_t scene_texture_pixels = std::int64_t{1} << 30;
constexpr std::uint64_t asset_bytes = (std::uint64_t{1} << 31) - 1;

// Larger images are rendered in tiles. These sizes are well within every driver's limits, and take a few hundred
// megabytes as floats.
constexpr int untiled_side = 8192;
constexpr std::int64_t untiled_pixels = 1 << 24;
constexpr std::int64_t drawn_pixels = 1 << 26;  // For a panorama, or for a tile with the margin that effects need.

constexpr std::uint64_t scene_bytes = 64 << 20;
constexpr int json_values = 4'000'000;
constexpr int json_depth = 256;
constexpr int extends_depth = 32;
constexpr int variants = 10'000;
constexpr int lights = 10'000;
constexpr std::size_t jobs = 1'000'000;
constexpr std::uint64_t results_bytes = jobs << 16;  // Far more than a run writes for each test.
constexpr std::size_t sheet_images = 10'000;
constexpr std::uint64_t job_file_bytes = std::uint64_t{4} << 30;  // The total for all files that a scene names.
constexpr std::size_t warnings = 20;  // Per kind of warning. Finding a warning's line number scans the file.

constexpr std::size_t shader_bytes = 8 << 20;
constexpr std::size_t shader_includes = 4096;
constexpr std::size_t include_depth = 64;
constexpr int macro_depth = 256;                // Of macros in the arguments of macros.
constexpr std::int64_t shown_pixels = 1 << 22;  // Their values fit the buffer size that OpenGL 4.5 guarantees.
constexpr std::size_t dump_bytes = std::size_t{2} << 30;
constexpr int syntax_depth = 1000;                // Of statements and expressions, in a shader that is debugged.
constexpr std::size_t macro_tokens = 20'000'000;  // Counts the tokens of every step of an expansion.

constexpr std::int64_t model_vertices = 100'000'000;  // Counts a vertex once for each index that uses it.
constexpr std::size_t polygon_holes = 4096;
constexpr int vertex_joints = 32;                         // In FBX and Collada. The weakest of any more are dropped.
constexpr std::int64_t scene_mesh_instances = 2'000'000;  // Mesh instances, counting every copy of a model's meshes.
constexpr std::int64_t instances = 2'000'000;             // Per mesh.
constexpr std::int64_t scene_instances = 8'000'000;
constexpr std::int64_t scene_vertices = 2'000'000'000;    // Vertices drawn, counting every instance.
constexpr std::int64_t stored_vertices = model_vertices;  // Summed over the distinct meshes.
constexpr std::int64_t strands_and_particles = 10'000'000;
constexpr std::int64_t particle_steps = 10'000'000'000;  // Summed over all particles.

constexpr std::size_t passes = 1000;
constexpr int simulated_frames = 1'000'000;                     // Frames that passes are stepped through.
constexpr std::int64_t pass_runs = 10'000'000;                  // Counts each frame, repeat, face and level.
constexpr std::int64_t pipeline_bytes = std::int64_t{2} << 30;  // All targets and buffers.
constexpr int texture_layers = 2048;                            // These three are what OpenGL 4.5 guarantees.
constexpr int pass_outputs = 8;
constexpr int work_groups = 65535;
constexpr std::int64_t shadow_texels = std::int64_t{1} << 29;
// Fragments sorted in one batch, and so also the maximum for one pixel. They fill 128 MiB, the buffer size that OpenGL
// 4.5 guarantees.
constexpr std::size_t translucent_fragments = 1 << 22;
constexpr std::int64_t captured_triangles = 8'000'000;  // That shaders make, and that rays must meet.
constexpr std::int64_t lightmap_texels = std::int64_t{1} << 27;

}  // namespace tintype::limits
