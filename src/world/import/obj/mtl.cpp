#include "world/import/obj/mtl.hpp"

#include "base/text.hpp"
#include "world/import/common/text_scanner.hpp"

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

std::string unquoted(std::string_view text) {
    const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

}  // namespace

class MaterialLibrary::Reader {
public:
    Reader(const FileData& file, Path folder, std::map<std::string, Entry>& entries)
        : text_(file, TextScanner::Syntax::wavefront), folder_(std::move(folder)), entries_(entries) {}

    void read() {
        text_.expect_text();
        while (text_.next_line()) {
            const std::string keyword = lowercase(text_.word());
            if (keyword == "newmtl") {
                entry_ = &(entries_[std::string(text_.rest_of_line())] = {.folder = folder_});
                has_dissolve_ = false;
            } else if (entry_ != nullptr) {
                read_statement(keyword, entry_->phong);
            }
        }
    }

private:
    double number() { return text_.finite_number(text_.word()); }

    // One number is a grey. Spectral and CIE colours are skipped.
    std::optional<glm::vec3> color() {
        if (text_.peek_word() == "spectral" || text_.peek_word() == "xyz") return std::nullopt;
        const double red = number();
        if (text_.peek_word().empty() && !text_.line_is_unterminated()) return glm::vec3(float(red));
        return glm::dvec3{red, number(), number()};
    }

    void read_statement(const std::string& keyword, PhongMaterial& phong) {
        using M = PhongMaterial;
        static const std::map<std::string, OptionalTexture M::*> slots{
            {"map_kd", &M::diffuse_map},   {"map_ke", &M::emissive_map}, {"map_d", &M::opacity_map},
            {"map_pr", &M::roughness_map}, {"map_pm", &M::metallic_map}, {"norm", &M::normal_map},
            {"map_kn", &M::normal_map},    {"bump", &M::bump_map},       {"map_bump", &M::bump_map}};
        if (keyword == "kd") phong.diffuse = color();
        if (keyword == "ks") phong.specular = color();
        if (keyword == "ke") phong.emissive = color();
        if (keyword == "ns") phong.shininess = number();
        if (keyword == "pr") phong.roughness = number();
        if (keyword == "pm") phong.metallic = number();
        if (keyword == "d") {
            if (text_.peek_word() == "-halo") text_.word();
            phong.opacity = number();
            has_dissolve_ = true;
        }
        // Exporters disagree on whether Tr is transparency or opacity, so d takes precedence. None of them intends an
        // invisible material by "Tr 1".
        if (keyword == "tr" && !has_dissolve_)
            if (const double transparency = number(); transparency < 1) phong.opacity = 1 - transparency;
        if (const auto slot = slots.find(keyword); slot != slots.end()) read_map(slot->second);
    }

    // Reads an option's one to three numbers. `values` holds the defaults.
    glm::dvec3 option_numbers(glm::dvec3 values) {
        values[0] = number();
        for (int i = 1; i < 3 && parse_number(text_.peek_word()); ++i) values[i] = number();
        return values;
    }

    void read_map(OptionalTexture PhongMaterial::*slot) {
        static const std::vector<std::string> worded{"-blendu",  "-blendv", "-cc",        "-clamp",
                                                     "-imfchan", "-type",   "-colorspace"};
        static const std::vector<std::string> numeric{"-o", "-s", "-bm", "-t", "-mm", "-boost", "-texres"};
        // The last two are the matte and the luminance.
        static const std::map<std::string, std::string> channels{
            {"r", "rrr1"}, {"g", "ggg1"}, {"b", "bbb1"}, {"m", "aaa1"}, {"l", "rgb1"}};
        const bool is_scalar = slot != &PhongMaterial::diffuse_map && slot != &PhongMaterial::emissive_map &&
                               slot != &PhongMaterial::normal_map;
        Texture texture;
        for (std::string option; (option = lowercase(text_.peek_word())).starts_with('-');) {
            if (std::ranges::count(numeric, option) > 0) {
                text_.word();
                const glm::dvec3 values = option_numbers(glm::dvec3(option == "-s" ? 1 : 0));
                if (option == "-o") texture.offset = values;
                if (option == "-s") texture.scale = values;
                if (option == "-bm") entry_->phong.bump_scale = values.x;
            } else if (std::ranges::count(worded, option) > 0) {
                text_.word();
                auto& image = std::get<ImageTexture>(texture.type);
                const std::string value = lowercase(text_.word());
                if (option == "-clamp" && value == "on") image.sampler.wrap_u = image.sampler.wrap_v = Wrap::clamp;
                if (option == "-imfchan" && is_scalar && channels.contains(value)) image.swizzle = channels.at(value);
            } else {
                break;
            }
        }
        // 3ds Max writes the options after the name.
        std::string_view name = text_.rest_of_line();
        if (const std::size_t option_start = name.find(" -bm "); option_start != std::string_view::npos) {
            const std::optional<double> scale = parse_number(name.substr(option_start + 5));
            if (scale && std::abs(*scale) < Range::max_magnitude) entry_->phong.bump_scale = *scale;
            name = name.substr(0, option_start);
        }
        // Blender writes "." for an image that has no file.
        if (name.empty() || name == ".") return;
        std::erase_if(entry_->maps, [&](const Map& map) { return map.slot == slot; });
        entry_->maps.push_back({slot, texture, unquoted(name), text_.error("").where});
    }

    TextScanner text_;
    Path folder_;
    std::map<std::string, Entry>& entries_;
    Entry* entry_ = nullptr;
    bool has_dissolve_ = false;
};

void MaterialLibrary::add_files(std::string_view names, const FilePosition& where) {
    std::string name;
    for (const std::string& word : split(replace_all(std::string(names), "\t", " "), ' ')) {
        name += name.empty() ? word : ' ' + word;
        if (lowercase(unquoted(name)).ends_with(".mtl")) add_file(unquoted(std::exchange(name, {})), where);
    }
    if (!name.empty()) add_file(unquoted(name), where);
}

void MaterialLibrary::add_file(const std::string& name, const FilePosition& where) {
    const FileData* file = files_.read_library(name, where);
    if (file == nullptr) return;
    Reader(*file, Path(replace_all(name, "\\", "/")).parent_path(), entries_).read();
    ++files_read_;
}

// Image names should be relative to the MTL file, but many are written relative to the model.
const FileData& MaterialLibrary::read_image(const Entry& entry, const Map& map) {
    const std::string beside_library = (entry.folder / map.image).string();
    const bool exists = !entry.folder.empty() && files_.has(beside_library, ModelFiles::Kind::image);
    return files_.read(exists ? beside_library : map.image, ModelFiles::Kind::image, map.where);
}

MaterialPtr MaterialLibrary::material(const std::string& name) {
    auto found = entries_.find(name);
    if (found == entries_.end())
        found = std::ranges::find_if(entries_,
                                     [&](const auto& entry) { return lowercase(entry.first) == lowercase(name); });
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (entry.converted) return entry.converted;
    const bool has_normal_map = std::ranges::count(entry.maps, &PhongMaterial::normal_map, &Map::slot) > 0;
    for (Map& map : entry.maps) {
        if (has_normal_map && map.slot == &PhongMaterial::bump_map) continue;
        std::get<ImageTexture>(map.texture.type).from_model = read_image(entry, map);
        entry.phong.*map.slot = map.texture;
    }
    // Some programs take d for transparency, and so write 0 for every material.
    if (entry.phong.opacity == 0 && !is_all_clear_)
        is_all_clear_ =
            std::ranges::all_of(entries_, [](const auto& other) { return other.second.phong.opacity == 0; });
    if (is_all_clear_ == true) entry.phong.opacity = 1;
    return entry.converted = convert_material(entry.phong, found->first);
}

}  // namespace tintype
