#include "image/decode.hpp"
#include "image/exr.hpp"
#include "image/gif.hpp"
#include "image/jpeg.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "image/webp.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

namespace tintype::mark_tests {
namespace {

// A PNG, a JPEG and an EXR, which hold the mark near their start, and then formats that hold it near their end.
std::vector<std::string> marked_files(int detail) {
    Image8 image(16, 40);
    ImageF floats(16, 40);
    for (int i = 0; i < 16 * 40; ++i) {
        image.data()[i] = glm::u8vec4(i * i * i / 7 % detail, i * i % detail, i % detail, 255);
        floats.data()[i] = image.data()[i];
    }
    const std::string mark = blank_mark("key");
    return {encode_png(image, mark),
            encode_jpeg(image, mark),
            encode_exr(floats, 4, mark),
            encode_webp({encode_webp_frame(image)}, 0, mark),
            encode_gif(
                1, [&](std::size_t) { return image.clone(); }, 0, mark),
            sealed(std::string(detail, 't') + "\n<!-- " + mark + " -->\n")};
}

bool counts_as_own(std::string_view bytes) {
    const Path file = std::filesystem::temp_directory_path() / ("tintype-mark-" + std::to_string(getpid()));
    write_file_atomically(file, bytes);
    const bool is_own = has_own_content(file);
    std::filesystem::remove(file);
    return is_own;
}

}  // namespace

TEST_CASE("a marked file of any format is intact until a byte changes") {
    for (const std::string& file : marked_files(251)) {
        CHECK(is_intact(file, "key"));
        CHECK_FALSE(is_intact(file, "other"));
        CHECK(counts_as_own(file));
        CHECK_FALSE(counts_as_own(file + '\n'));
        if (file[0] != 't') CHECK(size_of(decode_image(file, "image")) == glm::ivec2(16, 40));
        // The mark's own digits are left out, and so is the CRC that follows them in a PNG.
        const std::size_t mark = file.find("key_"), end = mark + blank_mark("key").size() + (file[1] == 'P' ? 4 : 0);
        int unnoticed = 0;
        for (std::size_t i = 0; i < file.size(); ++i) {
            std::string changed = file;
            changed[i] ^= 1;
            unnoticed += (i < mark || i >= end) && is_intact(changed) ? 1 : 0;
        }
        CHECK(unnoticed == 0);
    }
}

TEST_CASE("an image that is cut short is ours, but a smaller one with its mark is not") {
    const std::vector<std::string> files = marked_files(251), plainer = marked_files(2);
    const std::size_t length = blank_mark("key").size();
    for (std::size_t i = 0; i < files.size(); ++i) {
        CAPTURE(i);
        const std::string& file = files[i];
        const std::size_t mark = file.find("key_");
        for (std::size_t size = mark + length; i < 3 && size < file.size(); size += 1 + size / 8) {
            CHECK(counts_as_own(file.substr(0, size)));
            CHECK_FALSE(is_intact(file.substr(0, size)));
        }
        if (i < 3) CHECK(counts_as_own(file.substr(0, file.size() - 1)));
        std::string edited = plainer[i];
        edited.replace(edited.find("key_"), length, file, mark, length);
        REQUIRE(edited.size() < file.size());
        CHECK_FALSE(counts_as_own(edited));
    }
}

}  // namespace tintype::mark_tests
