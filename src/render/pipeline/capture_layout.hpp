#pragma once

#include "gl/program.hpp"
#include "scene/pipeline.hpp"

namespace tintype {

// How transform feedback lays a pass's `capture` out in its buffers.
struct CaptureLayout {
    struct Destination {
        ResourceName buffer;
        std::size_t stride;  // In bytes.
    };

    std::vector<Destination> destinations{};
    std::vector<std::string> names{};  // For gl::LinkOptions.
};

// `program` has been linked with all the captured outputs. Throws bad input for outputs that overlap.
CaptureLayout lay_out_capture(const UserPass& pass, const gl::Program& program);

}  // namespace tintype
