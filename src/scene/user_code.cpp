#include "scene/user_code.hpp"

#include <set>

namespace tintype {
namespace {

UserCode code_with(const ShaderInputs& inputs, std::vector<ShaderSource> sources) {
    UserCode code{inputs, std::move(sources)};
    for (const auto& [name, texture] : inputs.textures)
        if (texture) code.textures.push_back(&*texture);
    return code;
}

UserCode code_of(const ProgramSettings& program) {
    return code_with(program.inputs, {program.stages.begin(), program.stages.end()});
}

UserCode code_of(const Shadertoy& toy) {
    UserCode code = code_with(toy.inputs, {});
    const auto add = [&](const std::optional<ShadertoyPass>& pass) {
        if (!pass) return;
        code.sources.push_back({*pass});
        for (const OptionalTexture& channel : pass->channels)
            if (channel) code.textures.push_back(&*channel);
    };
    for (const auto* pass : {&toy.common, &toy.cubemap, &toy.image}) add(*pass);
    for (const std::optional<ShadertoyPass>& pass : toy.buffers.passes) add(pass);
    return code;
}

}  // namespace

std::vector<UserCode> user_code_of(const Scene& scene, std::optional<std::vector<const Material*>> materials) {
    if (!materials)
        for_each_object(scene.objects, [&list = materials.emplace()](const Object& object) {
            list.push_back(object.material.value.get());
            for (const PartPatch& part : object.parts) list.push_back(part.material.value.get());
        });
    std::vector<UserCode> all;
    std::set<const Material*> seen;
    for (const Material* material : *materials) {
        if (material == nullptr || !seen.insert(material).second) continue;
        if (const auto* program = material->as<GlslMaterial>()) all.push_back(code_of(*program));
        if (const Lit* lit = material->lit(); lit != nullptr && lit->hooks)
            all.push_back(code_with(lit->hooks->inputs, {lit->hooks->vertex, lit->hooks->surface}));
    }
    for (const auto& [name, compute] : scene.compute) all.push_back(code_with(compute.inputs, {compute.shader}));
    for (const UserPass& pass : scene.pipeline.passes) all.push_back(code_of(pass));
    for (const Effect& effect : scene.effects) {
        if (const auto* own = std::get_if<GlslEffect>(&effect.type))
            all.push_back(code_with(own->inputs, {own->fragment}));
        if (const auto* toy = std::get_if<Shadertoy>(&effect.type)) all.push_back(code_of(*toy));
    }
    return all;
}

}  // namespace tintype
