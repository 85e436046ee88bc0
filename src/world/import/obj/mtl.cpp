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
            {"map_kn", &M::normal_map},    {"bump", &M::bump_map},       {"map_bump", &M::bump_map},
            {"map_ka", nullptr},           {"map_ks", nullptr},          {"map_ns", nullptr}};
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
        static const std::vector<std::string> skipped{"-blendu", "-blendv", "-cc", "-imfchan", "-type", "-colorspace"};
        static const std::vector<std::string> numeric{"-o", "-s", "-bm", "-t", "-mm", "-boost", "-texres"};
        Texture texture;
        for (std::string option; (option = lowercase(text_.peek_word())).starts_with('-');) {
            if (std::ranges::count(numeric, option) > 0) {
                text_.word();
                const glm::dvec3 values = option_numbers(glm::dvec3(option == "-s" ? 1 : 0));
                if (option == "-o") texture.offset = values;
                if (option == "-s") texture.scale = values;
                if (option == "-bm") entry_->phong.bump_scale = values.x;
            } else if (option == "-clamp" || std::ranges::count(skipped, option) > 0) {
                text_.word();
                Sampler& sampler = std::get<ImageTexture>(texture.type).sampler;
                if (lowercase(text_.word()) == "on" && option == "-clamp")
                    sampler.wrap_u = sampler.wrap_v = Wrap::clamp;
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
        if (!name.empty() && name != ".")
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
    const Path folder = Path(replace_all(name, "\\", "/")).parent_path();
    Reader(files_.read(name, ModelFiles::Kind::buffer, where), folder, entries_).read();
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
    for (Map& map : entry.maps) {
        std::get<ImageTexture>(map.texture.type).from_model = read_image(entry, map);
        if (map.slot != nullptr) entry.phong.*map.slot = map.texture;
    }
    return entry.converted = convert_material(entry.phong);
}

}  // namespace tintype
