#pragma once

#include <glm/gtc/type_precision.hpp>

#include <array>

namespace tintype {

// Decodes 16 bytes to 4x4 texels, by the BPTC chapter of the Khronos Data Format Specification.
std::array<glm::u8vec4, 16> decode_bc7_block(const char* block);

}  // namespace tintype
