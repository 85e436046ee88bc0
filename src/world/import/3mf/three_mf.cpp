#include "world/import/3mf/three_mf.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "scene/color_text.hpp"
#include "world/import/3mf/zip_archive.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>

namespace tintype {
namespace {

using Xml = pugi::xml_node;

// Each file chooses its own prefixes for the extensions' namespaces.
std::string_view without_prefix(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

Xml xml_child(Xml parent, std::string_view name) {
    return parent.find_child([&](Xml child) { return without_prefix(child.name()) == name; });
}

std::string_view xml_value(Xml node, std::string_view name) {
    return node.find_attribute([&](pugi::xml_attribute entry) { return without_prefix(entry.name()) == name; }).value();
}

class ThreeMfImporter {
public:
    explicit ThreeMfImporter(const FileData& file) : file_(file), archive_(file) {}

    Model import() {
        const Xml start = load("_rels/.rels").root.find_child([](Xml relationship) {
            return xml_value(relationship, "Type").ends_with("/3dmodel");
        });
        if (!start) fail("the archive names no 3D model");
        PackagePart& part = load(xml_value(start, "Target"));
        for (const std::string& prefix : split(xml_value(part.root, "requiredextensions"), ' ')) {
            const std::string uri = part.root.attribute(("xmlns:" + prefix).c_str()).value();
            if (!uri.empty() && uri.find("/material/") == std::string::npos &&
                uri.find("/production/") == std::string::npos)
                fail("the model requires the extension " + uri + ", which is not supported");
        }
        glm::dmat4 z_up(1);
        z_up[1] = {0, 0, -1, 0};
        z_up[2] = {0, 1, 0, 0};
        for (int axis = 0; axis < 3; ++axis) z_up[axis] *= metres_per_unit(part.root);
        for (const Xml item : xml_child(part.root, "build")) add_instance(part, item, z_up);
        if (model_.nodes.empty()) fail("the model has nothing to draw");
        return std::move(model_);
    }

private:
    // A property group, which triangle corners index: colours, or texture coordinates.
    struct Properties {
        std::vector<glm::vec4> colors{};
        std::vector<glm::vec2> uvs{};
        MaterialPtr textured{};
    };

    // One XML file of the archive. Resource ids are local to it.
    struct PackagePart {
        std::string text;
        pugi::xml_document document;
        Xml root;
        std::map<std::string_view, Xml> resources;
        std::map<std::string_view, Properties> properties;
    };

    [[noreturn]] void fail(std::string message) const { throw bad_file(file_.name, std::move(message)); }

    PackagePart& load(std::string_view name) {
        const auto [known, is_new] = parts_.try_emplace(lowercase(name.substr(name.starts_with('/') ? 1 : 0)));
        PackagePart& part = known->second;
        if (!is_new) return part;
        part.text = archive_.read(name);
        if (const auto parsed = part.document.load_buffer_inplace(part.text.data(), part.text.size()); !parsed)
            fail(fmt::format("{} is cut short or damaged: {}", in_quotes(name), lowercase(parsed.description())));
        part.root = part.document.document_element();
        for (const Xml entry : xml_child(part.root, "resources")) part.resources[xml_value(entry, "id")] = entry;
        return part;
    }

    double metres_per_unit(Xml root) const {
        static const std::map<std::string_view, double> units{
            {"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
            {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
        const auto found = units.find(xml_value(root, "unit"));
        if (found == units.end()) fail("unknown unit " + in_quotes(xml_value(root, "unit")));
        return found->second;
    }

    Xml resource(const PackagePart& part, std::string_view id) const {
        const auto found = part.resources.find(id);
        if (found == part.resources.end()) fail("there is no resource with the id " + in_quotes(id));
        return found->second;
    }

    std::vector<double> numbers(std::string_view text) const {
        std::vector<double> values;
        for (const std::string& word : split(text, ' '))
            if (!word.empty()) values.push_back(number(word));
        return values;
    }

    double number(std::string_view text) const {
        text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
        const std::optional<double> value = parse_number(text.substr(0, text.find_last_not_of(' ') + 1));
        if (!value || !std::isfinite(*value)) fail("expected a number, not " + in_quotes(text));
        return *value;
    }

    std::uint32_t index(double value, std::size_t count, const char* noun) const {
        if (value < 0 || value >= double(count))
            fail(fmt::format("index {} is out of range: there are {} {}", value, count, noun));
        return std::uint32_t(value);
    }

    glm::vec4 color(std::string_view text) const {
        const std::optional<glm::vec4> written = parse_hex_color(text);
        if (!written) fail("expected a colour such as \"#RRGGBB\", not " + in_quotes(text));
        return linear_vertex_color(*written);
    }

    MaterialPtr textured_material(Xml texture) {
        const auto wrap = [&](const char* name) {
            const std::string_view style = xml_value(texture, name);
            return style == "mirror" ? Wrap::mirror : style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
        };
        const std::string path(xml_value(texture, "path"));
        const ImageTexture image{.from_model = FileData::of(file_.name + '#' + path, archive_.read(path)),
                                 .sampler = {.wrap_u = wrap("tilestyleu"),
                                             .wrap_v = wrap("tilestylev"),
                                             .magnify_linear = xml_value(texture, "filter") != "nearest"}};
        return convert_material({.diffuse_map = Texture{image}});
    }

    // Only the last layer of a multi-property group is drawn, as it lies on top. Composite materials get no colour.
    const Properties& properties(PackagePart& part, std::string_view id) {
        const auto [known, is_new] = part.properties.try_emplace(id);
        if (!is_new) return known->second;
        const Xml group = resource(part, id);
        Properties result;
        const Properties* top = nullptr;
        const std::string_view layers = xml_value(group, "pids");
        if (!layers.empty()) {
            const std::string_view top_id = layers.substr(layers.rfind(' ') + 1);
            if (!xml_value(resource(part, top_id), "pids").empty()) fail("layers of properties cannot be nested");
            top = &properties(part, top_id);
            result.textured = top->textured;
        }
        if (!xml_value(group, "texid").empty())
            result.textured = textured_material(resource(part, xml_value(group, "texid")));
        for (const Xml entry : group) {
            const std::string_view kind = without_prefix(entry.name());
            if (kind == "base") result.colors.push_back(color(xml_value(entry, "displaycolor")));
            if (kind == "color") result.colors.push_back(color(xml_value(entry, "color")));
            if (kind == "tex2coord")
                result.uvs.emplace_back(number(xml_value(entry, "u")), number(xml_value(entry, "v")));
            if (kind != "multi" || top == nullptr) continue;
            std::vector<double> selected = numbers(xml_value(entry, "pindices"));
            selected.resize(std::ranges::count(layers, ' ') + 1);
            if (result.textured) result.uvs.push_back(top->uvs[index(selected.back(), top->uvs.size(), "properties")]);
            if (!top->colors.empty())
                result.colors.push_back(top->colors[index(selected.back(), top->colors.size(), "colours")]);
        }
        return known->second = std::move(result);
    }

    // Triangles that share a material. Colours and texture coordinates are per corner.
    struct Batch {
        MaterialPtr textured;
        bool colored;
        std::vector<std::uint32_t> indices{};
        std::vector<glm::vec4> colors{};
        std::vector<glm::vec2> uvs{};
    };

    void add_triangle(PackagePart& part, Xml object, Xml triangle, std::size_t vertex_count,
                      std::vector<Batch>& batches) {
        static const Properties none;
        const auto first_of = [](std::string_view a, std::string_view b) { return a.empty() ? b : a; };
        const std::string_view id = first_of(triangle.attribute("pid").value(), object.attribute("pid").value());
        const Properties& group = id.empty() ? none : properties(part, id);
        const bool colored = !group.colors.empty();
        auto batch = std::ranges::find_if(
            batches, [&](const Batch& other) { return other.textured == group.textured && other.colored == colored; });
        if (batch == batches.end()) batch = batches.insert(batch, {group.textured, colored});

        const std::string_view first =
            first_of(triangle.attribute("p1").value(), object.attribute("pindex").as_string("0"));
        for (const auto& [vertex, property] : {std::pair{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}}) {
            batch->indices.push_back(index(number(triangle.attribute(vertex).value()), vertex_count, "vertices"));
            if (!colored && !group.textured) continue;
            const double selected = number(first_of(triangle.attribute(property).value(), first));
            if (colored) batch->colors.push_back(group.colors[index(selected, group.colors.size(), "colours")]);
            if (group.textured)
                batch->uvs.push_back(group.uvs[index(selected, group.uvs.size(), "texture coordinates")]);
        }
        check_model_size(file_, corner_count_ += 3);
    }

    Primitive primitive(Batch batch, const Mesh& vertices) {
        PhongMaterial phong;
        if (batch.colored) phong.diffuse = glm::vec3(1);
        if (batch.colored && std::ranges::count(batch.colors, batch.colors[0]) == std::ssize(batch.colors)) {
            phong.diffuse = batch.colors[0];
            if (batch.colors[0].a > 0) phong.opacity = batch.colors[0].a;
            batch.colors.clear();
        }
        Mesh mesh = vertices;
        if (batch.colors.empty() && batch.uvs.empty()) {
            mesh.indices = std::move(batch.indices);
            drop_unused_vertices(mesh);
        } else {
            mesh.select_vertices(batch.indices);
            mesh.colors = std::move(batch.colors);
            mesh.uvs[0] = std::move(batch.uvs);
        }
        return {finish_imported_mesh(std::move(mesh), file_, mesh_count_++),
                batch.textured ? batch.textured : convert_material(phong)};
    }

    const std::vector<Primitive>& primitives(PackagePart& part, Xml object) {
        const auto [known, is_new] = meshes_.try_emplace(object);
        if (!is_new) return known->second;
        const Xml mesh = xml_child(object, "mesh");
        std::vector<glm::dvec3> points;
        for (const Xml vertex : xml_child(mesh, "vertices"))
            points.push_back({number(vertex.attribute("x").value()), number(vertex.attribute("y").value()),
                              number(vertex.attribute("z").value())});
        Mesh vertices;
        vertices.set_positions(points);
        std::vector<Batch> batches;
        for (const Xml triangle : xml_child(mesh, "triangles"))
            add_triangle(part, object, triangle, points.size(), batches);
        for (Batch& batch : batches) known->second.push_back(primitive(std::move(batch), vertices));
        return known->second;
    }

    // Adds an object and, recursively, its components. `reference` is a build <item> or a <component>.
    void add_instance(PackagePart& referring_part, Xml reference, glm::dmat4 matrix) {
        constexpr std::size_t max_depth = 256;
        PackagePart& part = xml_value(reference, "path").empty() ? referring_part : load(xml_value(reference, "path"));
        const Xml object = resource(part, xml_value(reference, "objectid"));
        if (std::ranges::count(ancestors_, object) > 0) fail("the components form a cycle");
        if (ancestors_.size() == max_depth) fail(fmt::format("components are nested past the limit of {}", max_depth));
        if (++instance_count_ > limits::scene_mesh_instances)
            fail(fmt::format("the model places more meshes than the limit of {}", limits::scene_mesh_instances));
        if (xml_value(object, "type") == "other") return;  // A slicer's modifier, which is not printed.

        if (const std::vector<double> values = numbers(xml_value(reference, "transform")); !values.empty()) {
            if (values.size() != 12) fail(fmt::format("a transform has 12 numbers, not {}", values.size()));
            glm::dmat4 local(1);
            for (int i = 0; i < 12; ++i) local[i / 3][i % 3] = values[i];
            matrix *= local;
        }
        if (const std::vector<Primitive>& drawn = primitives(part, object); !drawn.empty()) {
            model_.scenes[0].roots.push_back(model_.nodes.size());
            model_.nodes.push_back(
                {.name = std::string(xml_value(object, "name")), .rest = {.matrix = matrix}, .primitives = drawn});
        }
        ancestors_.push_back(object);
        for (const Xml component : xml_child(object, "components")) add_instance(part, component, matrix);
        ancestors_.pop_back();
    }

    const FileData& file_;
    ZipArchive archive_;
    std::map<std::string, PackagePart> parts_;
    std::map<Xml, std::vector<Primitive>> meshes_;
    std::vector<Xml> ancestors_;
    Model model_{.scenes = {ModelScene{}}};
    std::size_t mesh_count_ = 0;
    std::size_t corner_count_ = 0;
    std::int64_t instance_count_ = 0;
};

}  // namespace

Model import_3mf(const FileData& file) {
    return ThreeMfImporter(file).import();
}

}  // namespace tintype
