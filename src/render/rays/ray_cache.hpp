#pragma once

#include "trace/bvh.hpp"
#include "trace/environment.hpp"
#include "trace/texture.hpp"

namespace tintype {

// What rays keep from sample to sample and from job to job.
struct RayCache {
    trace::BvhCache hierarchies{{.bytes = 256 << 20, .entries = 64}};
    Cache<std::shared_ptr<const trace::EnvironmentMap>> environments{{.bytes = 32 << 20, .entries = 2}};
    Cache<std::shared_ptr<const trace::TextureImage>> patterns{{.bytes = 64 << 20, .entries = 16}};
};

}  // namespace tintype
