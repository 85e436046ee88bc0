#pragma once

#include "base/inputs.hpp"
#include "glsl/scan.hpp"
#include "glsl/stage.hpp"

#include <glm/vec2.hpp>

#include <optional>

// A host is a program that runs shaders by conventions of its own. Each file here translates one host's shaders into
// the keys of a scene, with paths that are relative to the working folder.
namespace tintype {

struct HostImage {
    Path path;
    glm::ivec2 size;
};

// What a translation is given.
class HostInput {
public:
    // `scene` is the job's scene as far as the template and the command line make it.
    HostInput(Path file, const Json& of_scene, std::vector<HostImage> images, Inputs& inputs)
        : path(std::move(file)), scene(of_scene), files(inputs), images_(std::move(images)) {}

    const Path path;
    const Json& scene;
    Inputs& files;
    Path model{};  // The one that is given with a vertex and a fragment shader.

    glm::ivec2 image_size() const;

    // The size that the command line or the template gives, or else that of the first --input, or else the default.
    Json fit_image_to_input();

    // The value that --uniform gives a name, if it is a number.
    std::optional<double> given_number(const std::string& name) const;

    struct Image {
        Json texture;
        glm::ivec2 size;
    };

    // The next --input, or after the last a test card of this size. It is filtered linearly, and clamped.
    Image next_image(glm::ivec2 card_size);
    bool has_more_images() const { return taken_ < images_.size(); }

private:
    std::vector<HostImage> images_;
    std::size_t taken_ = 0;
    std::optional<glm::ivec2> fitted_size_;
};

// What a file declares, with its includes and with `defines` before it. A shader that cannot be preprocessed is scanned
// as it is: compiling it reports the mistake.
std::vector<glsl::Declaration> declarations_in(const Path& path, glsl::Stage stage, Inputs& files,
                                               const std::string& defines = {});

bool declares(const std::vector<glsl::Declaration>& declarations, const std::string& name);

Json code_part(std::string code);
Json size_json(glm::ivec2 size);

// A screen pass that copies a target to the image.
Json copy_pass(const std::string& target);

}  // namespace tintype
