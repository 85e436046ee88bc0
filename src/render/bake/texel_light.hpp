#pragma once

#include "trace/film.hpp"

namespace tintype {

// Where the texels of a lightmap lie: the outputs of shaders/outputs/lightmap.glsl.
struct TexelPoints {
    ImageF positions{}, normals{}, faces{};
    float slack = 0;  // How far a position may lie from its surface, in metres.
};

// Traces their light. Alpha is 1 where a chart covers a texel. `lesson` is a smaller picture of the whole map, for the
// radiance cache. It may be null.
ImageF trace_texels(const TexelPoints& texels, trace::FilmSettings settings, const trace::LitShapes& shapes,
                    const TexelPoints* lesson, int lesson_paths);

}  // namespace tintype
