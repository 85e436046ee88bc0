#include "render/pipeline/capture_layout.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

CaptureLayout lay_out_capture(const UserPass& pass, const gl::Program& program) {
    constexpr std::size_t most_buffers = 4;
    std::map<std::string, std::multimap<int, std::string>> by_buffer;
    for (const auto& [name, binding] : pass.capture) by_buffer[binding.buffer.name].emplace(binding.offset, name);
    if (by_buffer.size() > most_buffers)
        pass.location().fail(fmt::format("a pass captures into more buffers than the limit of {}", most_buffers));

    CaptureLayout layout;
    for (const auto& [buffer, outputs] : by_buffer) {
        if (!layout.names.empty()) layout.names.emplace_back("gl_NextBuffer");
        int end = 0, stride = 0;
        const auto skip_to = [&](int offset) {
            for (; end < offset; end += 4) layout.names.emplace_back("gl_SkipComponents1");
        };
        for (const auto& [offset, name] : outputs) {
            const CaptureBinding& binding = pass.capture.at(name);
            if (offset < end)
                binding.buffer.location.fail(
                    fmt::format("{} overlaps another output in the buffer {}", in_quotes(name), in_quotes(buffer)),
                    fmt::format(R"(write {{"buffer": "@{}", "offset": {}}})", buffer, end));
            skip_to(offset);
            layout.names.push_back(name);
            const gl::Variable& output =
                program.captured.at(std::distance(pass.capture.begin(), pass.capture.find(name)));
            end += output.scalars() * (output.kind == gl::Variable::Kind::doubles ? 8 : 4);
            stride = std::max(stride, binding.stride);
        }
        const ResourceName& named = pass.capture.at(outputs.begin()->second).buffer;
        if (stride != 0 && stride < end)
            named.location.fail(fmt::format("the outputs take {} bytes, which is more than the stride", end));
        skip_to(stride);
        layout.destinations.push_back({named, std::size_t(end)});
    }
    return layout;
}

}  // namespace tintype
