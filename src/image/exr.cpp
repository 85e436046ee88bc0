#include "image/exr.hpp"

#include "image/exr_layers.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <array>

namespace tintype {
namespace {

constexpr const char* note_attribute = "tintype";

class ExrInput {
public:
    explicit ExrInput(std::string_view bytes) {
        stream_.str(std::string(bytes));
        file_.emplace(stream_);
    }

    Imf::InputFile* operator->() { return &*file_; }

private:
    Imf::StdISStream stream_;
    std::optional<Imf::InputFile> file_;
};

Imf::Slice channel_slice(const ImageF& image, int channel, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.data()[0][channel], window, sizeof(glm::vec4),
                            sizeof(glm::vec4) * image.width(), 1, 1, 1.0);
}

}  // namespace

bool is_exr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2f\x31\x01");
}

glm::ivec2 exr_size(std::string_view bytes, const std::string& name) {
    return ExrFile(bytes, name).display_size();
}

ImageF decode_premultiplied_exr(std::string_view bytes, const std::string& name) {
    ExrFile file(bytes, name);
    const ExrLayer layer = beauty_layer(file);
    return crop_or_pad_to_window(read_layer(file, layer), file, layer, {{0, 0}, file.display_size()});
}

ImageF decode_exr(std::string_view bytes, const std::string& name) {
    ImageF image = decode_premultiplied_exr(bytes, name);
    for (glm::vec4& pixel : image.pixels())
        if (pixel.a > 0) pixel = {glm::vec3(pixel) / pixel.a, pixel.a};
    return image;
}

std::string encode_exr(const ImageF& image, int channels, std::string_view note) {
    constexpr std::array names{"R", "G", "B", "A"};
    Imf::Header header(image.width(), image.height());
    header.zipCompressionLevel() = 1;
    if (!note.empty()) header.insert(note_attribute, Imf::StringAttribute(std::string(note)));
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < channels; ++channel) {
        const char* name = channels == 1 ? "Y" : names.at(channel);
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        buffer.insert(name, channel_slice(image, channel, header.dataWindow()));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor completes the stream.
        file.setFrameBuffer(buffer);
        file.writePixels(image.height());
    }
    return stream.str();
}

std::optional<std::string> exr_note(std::string_view bytes) {
    if (!is_exr(bytes)) return std::nullopt;
    try {
        ExrInput file(bytes);
        const char* last_block = nullptr;
        int size = 0;
        file->rawPixelData(file->header().dataWindow().max.y, last_block, size);
        const auto* note = file->header().findTypedAttribute<Imf::StringAttribute>(note_attribute);
        return note != nullptr ? std::optional(note->value()) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace tintype
