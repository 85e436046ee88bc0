#pragma once

#include "gl/program.hpp"
#include "glsl/scan.hpp"
#include "glsl/spirv.hpp"
#include "render/user_shaders/conventions.hpp"

namespace tintype {

// What a user's program declares and uses, and the names by which a scene refers to its inputs.
class ShaderInterface {
public:
    struct Uniform {
        std::vector<std::string> keys{};  // Any of them sets it. Messages use the first.
        std::string separate_sampler{};   // For a Vulkan texture, the sampler that reads it.
        bool is_in_block = false;
        // The driver reports every member of a struct or a block, even one that no code reads.
        bool is_used = true;
        bool is_initialised = false;
    };

    // `text` is what the driver compiles, after preprocessing.
    void add_stage(glsl::Stage stage, const std::string& text);
    // Text as it was written. What its other #if branches declare may be fed too, so that one scene serves them all.
    void add_source(std::string_view text);
    void add_translation(const glsl::Translation& translation);

    const Conventions& conventions() const { return conventions_; }
    const std::string& text() const { return text_; }
    std::string_view text_of(glsl::Stage stage) const;
    bool mentions(const std::string& word) const;
    const std::vector<glsl::Declaration>& declarations() const { return declarations_; }
    const std::set<std::string>& input_names() const { return input_names_; }
    const std::set<std::string>& constants() const { return constants_; }

    const Uniform& uniform(const gl::Variable& variable, const gl::Program& program) const;
    // The keys of a block: its own name and its instance's.
    std::vector<std::string> keys_of_block(const std::string& block) const;

    glsl::Access access_to_image(const std::string& name) const;
    glsl::Access access_to_block(const std::string& block) const;

private:
    void add_input_names(const std::vector<glsl::Declaration>& declarations);

    std::string text_;
    std::map<glsl::Stage, std::string> stages_;
    std::vector<glsl::Declaration> declarations_;
    std::set<std::string> input_names_;
    std::set<std::string> constants_;
    std::map<std::string, glsl::Alias> aliases_;
    Conventions conventions_;
    mutable std::map<std::string, Uniform> uniforms_;
    mutable std::map<std::string, bool> mentioned_;
};

// "lights[2].color" gives "lights.color".
std::string without_indices(std::string name);

}  // namespace tintype
