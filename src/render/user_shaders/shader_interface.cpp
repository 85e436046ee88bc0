#include "render/user_shaders/shader_interface.hpp"

#include "base/text.hpp"
#include "render/core/program_cache.hpp"

#include <algorithm>

namespace tintype {

std::string without_indices(std::string name) {
    for (std::size_t open = name.find('['); open != std::string::npos; open = name.find('['))
        name.erase(open, std::min(name.find(']', open), name.size()) - open + 1);
    return name;
}

void ShaderInterface::add_stage(glsl::Stage stage, const std::string& text) {
    text_ += stages_[stage] = text;
    const std::vector<glsl::Declaration> found = glsl::find_declarations(text);
    declarations_.insert(declarations_.end(), found.begin(), found.end());
    add_input_names(found);
}

void ShaderInterface::add_source(std::string_view text) {
    add_input_names(glsl::find_declarations(text));
}

void ShaderInterface::add_translation(const glsl::Translation& translation) {
    conventions_ = Conventions::of_vulkan();
    aliases_.insert(translation.aliases.begin(), translation.aliases.end());
    input_names_.insert(translation.inputs.begin(), translation.inputs.end());
    constants_.insert(translation.constants.begin(), translation.constants.end());
}

void ShaderInterface::add_input_names(const std::vector<glsl::Declaration>& declarations) {
    for (const glsl::Declaration& declaration : declarations) {
        const bool is_input = declaration.is_member() || declaration.is_input() || declaration.type == "uniform" ||
                              declaration.type == "buffer" || declaration.has("uniform") || declaration.has("buffer");
        if (is_input && !declaration.is_function && !declaration.name.starts_with("tintype_"))
            input_names_.insert(declaration.name);
    }
}

std::string_view ShaderInterface::text_of(glsl::Stage stage) const {
    return stages_.contains(stage) ? std::string_view(stages_.at(stage)) : "";
}

bool ShaderInterface::mentions(const std::string& word) const {
    const auto [known, is_new] = mentioned_.try_emplace(word);
    if (is_new) known->second = glsl::has_word(text_, word);
    return known->second;
}

std::vector<std::string> ShaderInterface::keys_of_block(const std::string& block) const {
    const std::string name = without_indices(block), index = block.substr(name.size());
    std::vector<std::string> keys;
    if (const auto alias = aliases_.find(name); alias != aliases_.end()) {
        keys = {alias->second.instance, alias->second.name};
    } else {
        keys = {name};
        for (const glsl::Declaration& declaration : declarations_)
            if (declaration.type == name && (declaration.has("uniform") || declaration.has("buffer")))
                keys.push_back(declaration.name);
    }
    std::erase(keys, "");
    for (std::string& key : keys) key += index;
    return keys;
}

const ShaderInterface::Uniform& ShaderInterface::uniform(const gl::Variable& variable,
                                                         const gl::Program& program) const {
    const auto [known, is_new] = uniforms_.try_emplace(variable.name);
    Uniform& uniform = known->second;
    if (!is_new) return uniform;

    const bool is_renamed = variable.name.starts_with(renamed_prefix) && !mentions(variable.name);
    const std::string name = variable.name.substr(is_renamed ? renamed_prefix.size() : 0);
    const std::vector<std::string> path = split(without_indices(name), '.');
    const auto alias = aliases_.find(path[0]);
    // A push constant is translated to a struct, so the driver does not know of its block.
    const bool has_block = variable.block >= 0 && variable.kind != gl::Variable::Kind::counter;
    uniform.is_in_block = has_block || (alias != aliases_.end() && !variable.is_texture());
    if (uniform.is_in_block) {
        const std::string block = has_block ? without_indices(program.uniform_blocks.at(variable.block).name) : path[0];
        const std::string member = name.substr(name.starts_with(block + '.') ? block.size() + 1 : 0);
        for (std::string& key : keys_of_block(block)) uniform.keys.push_back(key.append(".").append(member));
        const bool is_anonymous = member == name || (aliases_.contains(block) && aliases_.at(block).instance.empty());
        uniform.keys.insert(is_anonymous ? uniform.keys.begin() : uniform.keys.end(), member);
    } else if (alias != aliases_.end()) {
        uniform = {{alias->second.name + name.substr(path[0].size())}, alias->second.sampler};
    } else {
        uniform.keys = {name};
    }
    uniform.is_used = glsl::count_word(text_, path.back()) !=
                      std::ranges::count(declarations_, path.back(), &glsl::Declaration::name);
    uniform.is_initialised = std::ranges::any_of(declarations_, [&](const glsl::Declaration& declaration) {
        return declaration.is_initialised && declaration.has("uniform") && declaration.name == path[0];
    });
    return uniform;
}

glsl::Access ShaderInterface::access_to_image(const std::string& name) const {
    glsl::Access access = glsl::access_to(text_, name);
    for (const glsl::Declaration& declaration : declarations_)
        if (declaration.name == name)
            access = {access.reads && !declaration.has("writeonly"), access.writes && !declaration.has("readonly")};
    return access;
}

glsl::Access ShaderInterface::access_to_block(const std::string& block) const {
    glsl::Access access;
    for (const glsl::Declaration& declaration : declarations_) {
        if (declaration.owner != without_indices(block)) continue;
        const glsl::Access of_member = glsl::access_to(text_, declaration.name);
        access = {access.reads || of_member.reads, access.writes || of_member.writes};
    }
    for (const glsl::Declaration& declaration : declarations_)
        if (declaration.is_block && declaration.name == without_indices(block) && declaration.has("readonly"))
            access.writes = false;
    return access;
}

}  // namespace tintype
