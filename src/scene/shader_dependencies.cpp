#include "scene/shader_dependencies.hpp"

#include "glsl/tokens.hpp"

#include <algorithm>

namespace tintype {

ShaderDependencies::ShaderDependencies(const Scene& scene, const std::vector<UserCode>& all, Inputs& files) {
    for (const UserCode& code : all) {
        std::string text;
        bool has_spirv = false;
        for (const ShaderSource& source : code.sources) {
            const ShaderText shader = read_shader(source, code.inputs.include_paths, files);
            has_spirv = has_spirv || shader.spirv;
            text += shader.spirv ? shader.spirv->bytes : shader.body.text();
        }
        // A host declares and feeds its uniforms whether or not the shader reads them.
        for (const Setting& uniform : code.inputs.uniforms)
            if (has_spirv || glsl::count_word(text, uniform.key) != 1) values_ += to_compact_json(uniform.value);
        for (const Setting& macro : code.inputs.defines) text_ += to_compact_json(macro.value);
        for (const Texture* texture : code.textures)
            if (const auto* reference = std::get_if<TextureReference>(&texture->type)) values_ += reference->name;
        text_ += text;
    }
    const auto add_shared = [this](const std::vector<Setting>& uniforms) {
        for (const Setting& uniform : uniforms) values_ += to_compact_json(uniform.value);
    };
    add_shared(scene.uniforms);
    for_each_object(scene.objects, [&](const Object& object) { add_shared(object.uniforms); });
}

bool ShaderDependencies::read(std::initializer_list<std::string_view> names) const {
    return std::ranges::any_of(names, [this](std::string_view name) {
        return values_.find('@' + std::string(name)) != std::string::npos || mention({"u_" + std::string(name)});
    });
}

bool ShaderDependencies::mention(std::initializer_list<std::string_view> parts) const {
    return std::ranges::any_of(parts, [this](std::string_view part) { return text_.find(part) != std::string::npos; });
}

}  // namespace tintype
