#pragma once

#include "render/user_shaders/shader_interface.hpp"
#include "scene/shader_inputs.hpp"

namespace tintype {

// Checks that each key of the scene names an input of a shader. Several shaders may share a key, such as an object's
// uniform, and it is enough that one declares it.
class DeclaredKeys {
public:
    // The key must be declared by a shader that is offered it later.
    void expect(const std::string& key, const SourceLocation& location);
    void offer(const std::string& key, const SourceLocation& location, const ShaderInterface& shader);
    void excuse(const SourceLocation& location) { entries_[location.pointer].is_declared = true; }

    // Throws bad input for the keys that no shader declares.
    void check() const;

private:
    struct Entry {
        SourceLocation location{};
        std::string missing{};  // The part of the key that is not declared.
        bool is_declared = false;
        std::set<const ShaderInterface*> shaders{};
        std::set<std::string> names{};
    };

    std::map<std::string, Entry> entries_;  // By pointer.
};

// Replaces each struct and array of structs by its members, under OpenGL's names such as "lights[0].color".
std::vector<Setting> flattened(const std::vector<Setting>& uniforms);

}  // namespace tintype
