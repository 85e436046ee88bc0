#include "image/exr.hpp"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include <array>
#include <stdexcept>
#include <vector>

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

glm::i64vec2 window_size(const Imath::Box2i& window) {
    return {std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1};
}

// The names that hold red, green, blue and perhaps alpha, or the one that holds grey.
std::vector<std::string> picture_channels(const Imf::ChannelList& list) {
    std::vector<std::string> names;
    std::vector<std::string> layers{""};
    for (auto channel = list.begin(); channel != list.end(); ++channel) {
        const std::string& name = names.emplace_back(channel.name());
        layers.push_back(name.substr(0, name.rfind('.') + 1));
    }
    for (const std::string& layer : layers) {
        const auto has = [&](char letter) { return list.findChannel(layer + letter) != nullptr; };
        for (const std::string_view letters : {"RGB", "XYZ"})
            if (std::all_of(letters.begin(), letters.end(), has))
                return {layer + letters[0], layer + letters[1], layer + letters[2], layer + 'A'};
    }
    std::erase(names, "A");
    if (names.size() != 1) throw std::runtime_error("it has neither R, G and B channels nor a single one");
    return {names[0], names[0], names[0], "A"};
}

Imf::Slice channel_slice(const ImageF& image, int channel, const Imath::Box2i& window) {
    return Imf::Slice::Make(Imf::FLOAT, &image.data()[0][channel], window, sizeof(glm::vec4),
                            sizeof(glm::vec4) * image.width(), 1, 1, 1.0);
}

}  // namespace

bool is_exr(std::string_view bytes) {
    return bytes.starts_with("\x76\x2f\x31\x01");
}

glm::i64vec2 exr_size(std::string_view bytes) {
    constexpr std::size_t magic_and_version = 8;
    constexpr std::size_t longest_header = 1 << 20;
    Imf::StdISStream stream;
    stream.str(std::string(bytes.substr(0, longest_header)));
    stream.seekg(std::min(magic_and_version, bytes.size()));
    Imf::Header header;
    int version = 2;
    header.readFrom(stream, version);
    return window_size(header.dataWindow());
}

ImageF decode_exr(std::string_view bytes) {
    ExrInput file(bytes);
    const Imath::Box2i window = file->header().dataWindow();
    const std::vector<std::string> names = picture_channels(file->header().channels());
    const bool grey = names[0] == names[1];
    ImageF image(int(window_size(window).x), int(window_size(window).y));
    Imf::FrameBuffer buffer;
    for (int channel = 0; channel < 4; ++channel)
        if (!grey || channel % 3 == 0) buffer.insert(names[channel], channel_slice(image, channel, window));
    file->setFrameBuffer(buffer);
    file->readPixels(window.min.y, window.max.y);
    for (glm::vec4& pixel : image.pixels()) {
        if (grey) pixel.g = pixel.b = pixel.r;
        if (pixel.a > 0) pixel = {glm::vec3(pixel) / pixel.a, pixel.a};  // The format is premultiplied.
    }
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
