#pragma once

#include "scene/user_code.hpp"

namespace tintype {

// What the user's shaders may depend on, judged by their words. In doubt, they depend on it.
class ShaderDependencies {
public:
    // Throws bad input for a shader that cannot be read.
    ShaderDependencies(const Scene& scene, const std::vector<UserCode>& all, Inputs& files);

    // Whether they read a built-in value or image whose name, without its "@", starts like one of these.
    bool read(std::initializer_list<std::string_view> names) const;
    // Whether their text holds any of these.
    bool mention(std::initializer_list<std::string_view> parts) const;

private:
    std::string text_;
    std::string values_;  // What the scene feeds them.
};

}  // namespace tintype
