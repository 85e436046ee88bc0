#pragma once

#include "render/debug/inspector.hpp"
#include "render/user_shaders/built_in_uniforms.hpp"
#include "render/user_shaders/shader_resources.hpp"

namespace tintype {

// Feeds a user's program from the scene's `uniforms`, `textures` and `buffers`. An active input that nothing feeds or
// initialises is bad input, unless the scene allows it.
class UserInputs {
public:
    UserInputs(const ShaderInputs& inputs, std::shared_ptr<const ShaderInterface> interface, ColorSpace color_space,
               const ShaderResources& resources);

    // A copy that also has the object's own uniforms.
    UserInputs for_object(const Object& object) const;

    // offer_keys() is for keys that several programs share. check_keys() throws unless this one declares them all.
    void offer_keys(DeclaredKeys& keys, const std::map<std::string, AttributeSource>& attributes = {}) const;
    void check_keys(const std::map<std::string, AttributeSource>& attributes = {}) const;

    // Returns values for the program's inputs, except those that `given` has.
    gl::Bindings feed(const gl::Program& program, BuiltInUniforms built_ins,
                      const std::vector<const gl::Bindings*>& given = {}) const;

    // Makes a draw that feed() has completed, or has the job's inspector make it with the probed program.
    void draw(const gl::Draw& draw, const BuiltInUniforms& built_ins, const UserCall& call,
              const std::function<const ProbedProgram&()>& probed) const;
    // Like feed(), for the inputs that only probes read. Those that nothing feeds are zero.
    gl::Bindings feed_probes(const gl::Program& program, const BuiltInUniforms& built_ins,
                             const std::vector<const gl::Bindings*>& given) const;

    // The textures that the scene gives the elements of a sampler.
    std::map<int, const OptionalTexture*> textures_of(const gl::Variable& sampler, const gl::Program& program) const;
    std::vector<const Texture*> active_textures(const gl::Program& program) const;  // All that the program reads.
    const gl::Variable* lone_unassigned_sampler(const gl::Program& program) const;  // The only such sampler2D, or null.

    // The buffer that the scene gives a block or an atomic counter, or null.
    const ResourceName* buffer_of(const std::string& name) const;

    // The textures that are not targets, such as "@scene". One that has not been drawn is empty, and reads as zero.
    const std::map<std::string, StoredTexture>* images = nullptr;
    glm::ivec2 image_size{1};                // Theirs.
    const OptionalTexture* default_texture;  // For the lone unassigned sampler.

private:
    void report_unfed(const std::string& what, const std::string& hint) const {
        if (!allows_unfed_) resources_.state.report_unfed(inputs_, what, hint);
    }
    void add_settings(const std::vector<Setting>& flat);
    void add_shared(const std::vector<Setting>& uniforms, bool may_be_unused);
    std::vector<double> numbers_for(const gl::Variable& variable, const ShaderInterface::Uniform& uniform,
                                    const BuiltInUniforms& built_ins) const;
    std::vector<gl::BoundTexture> textures_for(const gl::Variable& sampler, const gl::Program& program,
                                               const BuiltInUniforms& built_ins) const;
    gl::BoundTexture texture_for(const Texture& texture, const gl::Variable& sampler, const SamplerChoice& choice,
                                 const MeshInstance* instance) const;
    const StoredTexture& find_stored(const std::string& name, const SourceLocation& location) const;
    glm::dvec3 size_of(const std::string& key, const MeshInstance* instance) const;
    gl::Buffer buffer_for(const std::string& name, std::size_t bytes, const char* kind) const;
    std::string subroutine_for(const gl::SubroutineUniform& uniform) const;
    void feed_uniform(const gl::Variable& variable, const gl::Program& program, const BuiltInUniforms& built_ins,
                      gl::Bindings& bindings) const;

    struct IndexedSetting {
        Setting setting;
        int first_element;
        std::size_t order;  // A later one wins.
    };

    const ShaderInputs& inputs_;
    std::shared_ptr<const ShaderInterface> interface_;
    ColorSpace color_space_;
    ShaderResources resources_;
    std::multimap<std::string, IndexedSetting> settings_;  // By the key, without its last index.
    std::set<std::string> unindexed_keys_;
    bool allows_unfed_ = false;
};

}  // namespace tintype
