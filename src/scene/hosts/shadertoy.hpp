#pragma once

#include "scene/pipeline.hpp"
#include "scene/user_shader.hpp"

namespace tintype {

struct ShadertoyUniform {
    std::string_view type, name;
    std::string_view source;  // The built-in value that it gets, without its @.
};

inline constexpr auto shadertoy_uniforms =
    std::to_array<ShadertoyUniform>({{"vec3", "iResolution", "resolution"},
                                     {"float", "iTime", "time"},
                                     {"float", "iGlobalTime", "time"},
                                     {"float", "iTimeDelta", "time_delta"},
                                     {"float", "iFrameRate", "frame_rate"},
                                     {"int", "iFrame", "frame"},
                                     {"vec4", "iMouse", "mouse"},
                                     {"vec4", "iDate", "date"},
                                     {"float", "iSampleRate", "sample_rate"},
                                     {"float[4]", "iChannelTime", "channel_time"},
                                     {"vec3[4]", "iChannelResolution", "channel_resolution"}});

// The passes that a `shadertoy` effect stands for. Throws bad input for a pass without its main function.
Pipeline shadertoy_pipeline(const Shadertoy& toy, Inputs& files);

}  // namespace tintype
