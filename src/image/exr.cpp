#include "image/exr.hpp"

#include "image/exr_layers.hpp"
#include "image/mark.hpp"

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

template <class Pixel>
std::string encode_channels(const Raster<Pixel>& image, int channels, Imf::PixelType type, std::string_view note) {
    constexpr std::array names{"R", "G", "B", "A"};
    Imf::Header header(image.width(), image.height());
    header.zipCompressionLevel() = 1;
    if (!note.empty()) header.insert(note_attribute, Imf::StringAttribute(std::string(note)));
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < channels; ++channel) {
        const char* name = channels == 1 ? "Y" : names.at(channel);
        header.channels().insert(name, Imf::Channel(type));
        buffer.insert(name, Imf::Slice::Make(type, &image.data()[0][channel], header.dataWindow(), sizeof(Pixel)));
    }
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header);  // Its destructor completes the stream.
        file.setFrameBuffer(buffer);
        file.writePixels(image.height());
    }
    return sealed(stream.str());
}

}  // namespace

bool is_exr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2f\x31\x01");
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
    return encode_channels(image, channels, Imf::FLOAT, note);
}

std::string encode_exr(const Raster<glm::uvec4>& image, std::string_view note) {
    return encode_channels(image, 4, Imf::UINT, note);
}

std::optional<std::string> exr_note(std::string_view bytes) {
    if (!is_exr(bytes)) return std::nullopt;
    try {
        Imf::StdISStream stream;
        stream.str(std::string(bytes));
        const Imf::InputFile file(stream);
        const auto* note = file.header().findTypedAttribute<Imf::StringAttribute>(note_attribute);
        return note != nullptr ? std::optional(note->value()) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace tintype
