#pragma once

#include "image/primaries.hpp"
#include "image/raster.hpp"

#include <memory>
#include <string>
#include <vector>

namespace tintype {

// A rectangle in an OpenEXR file's pixel space, counted from the top left of its display window.
struct ExrWindow {
    glm::i64vec2 corner{};
    glm::i64vec2 size{};

    bool operator==(const ExrWindow&) const = default;
};

struct ExrChannel {
    std::string name;  // Empty for a channel that is absent.
    bool is_integer = false;
    glm::ivec2 sampling{1};  // One pixel in this many has a value, along each axis.
};

struct ExrPart {
    std::string name;  // Empty if the file has one part.
    bool is_deep = false;
    ExrWindow data_window;
    std::vector<ExrChannel> channels;
    glm::vec3 luminance_weights{};  // The luminance of red, green and blue, for the part's primaries.
    Primaries primaries{};
};

// The parts and channels of an OpenEXR file. All members throw bad input that names the file.
class ExrFile {
public:
    // Reads the headers only, and checks their sizes against the limits. `bytes` must outlive the object.
    ExrFile(std::string_view bytes, std::string name);
    ExrFile(const ExrFile&) = delete;
    ExrFile& operator=(const ExrFile&) = delete;
    ~ExrFile();

    const std::string& name() const { return name_; }
    glm::ivec2 display_size() const { return display_size_; }
    const std::vector<ExrPart>& parts() const { return parts_; }

    // The (x, y) indices of a part's mipmap or ripmap levels, other than the full-resolution one.
    std::vector<glm::ivec2> mip_levels(int part);

    // Up to four channels of a part's data window. An unnamed or missing one is 0, or 1 if it is the fourth. With
    // `integer_bits`, each float holds the bits of an integer channel and not its value.
    ImageF read(int part, const std::vector<ExrChannel>& channels, glm::ivec2 level = {}, bool integer_bits = false);

private:
    struct Reader;
    Reader& reader();

    std::string_view bytes_;
    std::string name_;
    glm::ivec2 display_size_{};
    std::vector<ExrPart> parts_;
    std::unique_ptr<Reader> reader_;
};

// Throws bad input if `size` is empty or past the pixel limit. `what` names it in the message, e.g. "the data window".
void check_exr_size(glm::i64vec2 size, std::string_view what, const std::string& file);

}  // namespace tintype
