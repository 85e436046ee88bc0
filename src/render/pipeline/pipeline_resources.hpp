#pragma once

#include "render/core/pass_outputs.hpp"
#include "scene/pipeline.hpp"

// A pipeline's targets and buffers on the device.
namespace tintype {

// Throws bad input for a size past the limit.
gl::TextureSpec texture_spec(const UserTarget& target, glm::ivec2 image_size);

// The buffer with its first contents.
StoredBuffer make_buffer(const UserBuffer& buffer, Inputs& files);

// Adds them all to `outputs`, with their first contents.
void allocate(const Pipeline& pipeline, glm::ivec2 image_size, Inputs& files, PassOutputs& outputs);

// Copies them from one set to the other, so that later writes to either leave the other alone.
void copy_resources(const Pipeline& pipeline, const PassOutputs& from, PassOutputs& to);

}  // namespace tintype
