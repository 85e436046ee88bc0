#include "render/pipeline/pipeline_resources.hpp"

#include "base/limits.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

Sampler sampler_of(const UserTarget& target) {
    Sampler sampler = bilinear_clamp;
    sampler.border = glm::vec4(0);
    sampler = target.sampler.applied_to(sampler);
    if (target.levels != 1) sampler.mips = sampler.minify_linear ? Mips::linear : Mips::nearest;
    return sampler;
}

}  // namespace

gl::TextureSpec texture_spec(const UserTarget& target, glm::ivec2 image_size) {
    const glm::ivec2 size = target.size_for(image_size);
    const bool is_volume = target.type == gl::TextureType::texture_3d;
    const int longest = is_volume ? limits::texture_layers : limits::texture_side;
    if (std::max(size.x, size.y) > longest)
        target.location.fail(
            fmt::format("the target is {}x{}, and its sides have a limit of {}", size.x, size.y, longest));
    const int all_levels = gl::full_mip_count(glm::max(size, is_volume ? target.layer_count() : 1));
    if (target.levels > all_levels)
        target.location.fail(fmt::format("a target of this size has at most {} mip levels", all_levels));
    return {size, target.format, target.samples > 1 ? gl::TextureType::multisample : target.type, target.layer_count(),
            target.levels == 0 ? all_levels : target.levels};
}

StoredBuffer make_buffer(const UserBuffer& buffer, Inputs& files) {
    const std::span<const std::byte> contents = buffer.file.empty()
                                                    ? std::as_bytes(std::span(buffer.words))
                                                    : std::as_bytes(std::span(files.read(buffer.file).bytes));
    const std::size_t bytes = buffer.bytes.value_or(contents.size());
    if (bytes == 0) buffer.location.fail("the buffer's file is empty");
    if (bytes < contents.size())
        buffer.location.fail(fmt::format(R"(the contents take {} bytes, which is more than "bytes")", contents.size()));
    const gl::Buffer made = gl::Buffer::zeros(bytes);
    made.write(contents);
    return {made, buffer.floats_per_vertex};
}

void allocate(const Pipeline& pipeline, glm::ivec2 image_size, Inputs& files, PassOutputs& outputs) {
    for (const auto& [name, target] : pipeline.targets) {
        const gl::Texture texture(texture_spec(target, image_size));
        texture.clear();
        StoredTexture& stored = outputs.textures['@' + name] = StoredTexture({}, sampler_of(target));
        stored.set(texture, false, true);
        stored.holds_picture_upside_down = target.is_top_down;
    }
    for (const auto& [name, buffer] : pipeline.buffers) outputs.buffers['@' + name] = make_buffer(buffer, files);
}

void copy_resources(const Pipeline& pipeline, const PassOutputs& from, PassOutputs& to) {
    for (const auto& [name, target] : pipeline.targets) to.textures['@' + name] = from.textures.at('@' + name).clone();
    for (const auto& [name, buffer] : pipeline.buffers)
        to.buffers['@' + name] = {from.buffers.at('@' + name).buffer.clone(), buffer.floats_per_vertex};
}

}  // namespace tintype
