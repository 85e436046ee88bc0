#include "render/core/shader_options.hpp"

#include "base/hash.hpp"
#include "base/vectors.hpp"

#include <fmt/core.h>

namespace tintype {

ShaderOptions& ShaderOptions::alias(std::string_view name, std::string_view text) {
    defines_.append("#define ").append(name).append(" ").append(text).append("\n");
    return *this;
}

ShaderOptions& ShaderOptions::generate(GeneratedFile generated, std::string_view text) {
    generated_[std::string(generated.name())].append(text).append("\n");
    return *this;
}

ShaderOptions& ShaderOptions::include(GeneratedFile generated, std::string_view file) {
    return generate(generated, fmt::format("#include \"{}\"", file));
}

ShaderOptions& ShaderOptions::hook(gl::Stage stage, std::shared_ptr<const glsl::Text> text) {
    hook_hashes_ += content_hash(text->text());
    hooks_[stage] = std::move(text);
    return *this;
}

std::vector<const gl::Bindings*> bindings_of(const ShaderOptionList& all_options) {
    return vector_of(all_options, [](const ShaderOptions* options) { return &options->bindings; });
}

}  // namespace tintype
