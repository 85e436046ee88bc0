#include "world/import/3mf/three_mf.hpp"

#include "base/text.hpp"
#include "world/import/3mf/properties.hpp"
#include "world/import/3mf/slicer.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype::three_mf {
namespace {

// Triangles that share a material.
struct Batch {
    Appearance::Kind kind;
    MaterialPtr textured;
    std::string name;
    std::vector<std::uint32_t> indices{};
    std::vector<glm::vec4> corners{};
    std::vector<LayerStack> to_bake{};
};

class Importer {
public:
    Importer(const FileData& file, bool splits_parts)
        : package_(file), properties_(package_), slicer_(package_), splits_parts_(splits_parts) {}

    Model import() {
        const Xml start = package_.part("_rels/.rels").root.find_child([](Xml relationship) {
            return value_of(relationship, "Type").ends_with("/3dmodel");
        });
        if (!start) package_.fail("the archive names no 3D model");
        const Part& part = package_.part(value_of(start, "Target"));
        for (const std::string& prefix : split(value_of(part.root, "requiredextensions"), ' ')) {
            const std::string uri = part.root.attribute(("xmlns:" + prefix).c_str()).value();
            if (!uri.empty() && uri.find("/material/") == std::string::npos &&
                uri.find("/production/") == std::string::npos)
                package_.fail("the model requires the extension " + uri + ", which is not supported");
        }
        glm::dmat4 z_up(1);
        z_up[1] = {0, 0, -1, 0};
        z_up[2] = {0, 1, 0, 0};
        for (int axis = 0; axis < 3; ++axis) z_up[axis] *= metres_per_unit(part.root);
        for (const Xml item : child_of(part.root, "build"))
            add_instance(part, item, z_up, slicer_.filament_of_object(value_of(item, "objectid")), std::nullopt);
        if (tally_.meshes == 0) package_.fail("the model has nothing to draw");
        if (has_negative_volume_)
            model_.warnings.push_back(warning_at({package_.file.name},
                                                 "negative volumes are left out, and not cut from the model",
                                                 "to see the cut, export the plate from the slicer as one mesh"));
        return std::move(model_);
    }

private:
    double metres_per_unit(Xml root) const {
        static const std::map<std::string_view, double> units{
            {"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
            {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
        const auto found = units.find(value_of(root, "unit"));
        if (found == units.end()) package_.fail("unknown unit " + in_quotes(value_of(root, "unit")));
        return found->second;
    }

    bool is_drawn(const Volume& volume) {
        has_negative_volume_ = has_negative_volume_ || volume.role == Volume::Role::negative;
        return volume.role == Volume::Role::printed;
    }

    void add_triangle(std::vector<Batch>& batches, glm::uvec3 corners, Appearance look) {
        if (!splits_parts_ && !std::exchange(look.name, {}).empty()) model_.has_merged_parts = true;
        auto batch = std::ranges::find_if(batches, [&](const Batch& other) {
            return other.kind == look.kind && other.textured == look.textured && other.name == look.name;
        });
        if (batch == batches.end()) batch = batches.insert(batch, {look.kind, look.textured, look.name});
        batch->indices.insert(batch->indices.end(), {corners.x, corners.y, corners.z});
        if (look.kind == Appearance::Kind::to_bake)
            batch->to_bake.push_back(std::move(look.to_bake));
        else if (look.kind != Appearance::Kind::plain)
            batch->corners.insert(batch->corners.end(), look.corners.begin(), look.corners.end());
        tally_.add_vertices(3);
    }

    std::vector<Batch> read_triangles(const Part& part, Xml object, int filament, std::vector<glm::dvec3>& points) {
        std::vector<Batch> batches;
        const std::size_t vertex_count = points.size();
        const std::string_view id = value_of(object, "id");
        std::size_t number = 0;
        for (const Xml triangle : child_of(child_of(object, "mesh"), "triangles")) {
            if (!is_drawn(slicer_.triangle(id, number++))) continue;
            const auto vertex = [&](const char* name) {
                return package_.index(package_.number(triangle.attribute(name).value()), vertex_count, "vertices");
            };
            const glm::uvec3 corners{vertex("v1"), vertex("v2"), vertex("v3")};
            const Appearance own = properties_.of_triangle(part, object, triangle);
            const std::string_view paint = triangle.attribute("paint_color").value();
            const auto add_piece = [&](glm::uvec3 piece, int painted) {
                const int used = painted > 0 ? painted : filament;
                const std::optional<glm::vec4> color = slicer_.color(used);
                if (!color) return add_triangle(batches, piece, {});
                add_triangle(batches, piece,
                             {.kind = Appearance::Kind::colored,
                              .corners = {*color, *color, *color},
                              .name = fmt::format("filament_{}", std::max(used, 1))});
            };
            if (own.kind != Appearance::Kind::plain)
                add_triangle(batches, corners, own);
            else if (paint.empty() || !slicer_.color(filament))
                add_piece(corners, 0);
            else if (!for_each_painted_piece(paint, corners, points, add_piece))
                package_.fail("a triangle's painting is damaged: " + in_quotes(paint));
        }
        return batches;
    }

    Primitive primitive(Batch batch, const Mesh& vertices) {
        Mesh mesh = vertices;
        MaterialPtr material = batch.textured;
        const bool is_colored = batch.kind == Appearance::Kind::colored;
        if (batch.kind == Appearance::Kind::plain ||
            (is_colored && std::ranges::count(batch.corners, batch.corners[0]) == std::ssize(batch.corners))) {
            material =
                convert_material(is_colored ? PhongMaterial{.diffuse = batch.corners[0], .opacity = batch.corners[0].a}
                                            : PhongMaterial{},
                                 batch.name);
            mesh.indices = std::move(batch.indices);
            drop_unused_vertices(mesh);
        } else {
            mesh.select_vertices(batch.indices);
            if (is_colored) mesh.colors = std::move(batch.corners);
            if (is_colored) material = gradient_material(batch.name);
            if (batch.textured) mesh.uvs[0].assign(batch.corners.begin(), batch.corners.end());
            if (!batch.to_bake.empty()) material = bake_layers(batch.to_bake, package_.file.name, mesh.uvs[0]);
        }
        return {finish_imported_mesh(std::move(mesh), package_.file, tally_.meshes++, splits_parts_), material};
    }

    static MaterialPtr gradient_material(const std::string& name) {
        const auto material = std::make_shared<Material>(*convert_material({.diffuse = glm::vec3(1)}, name));
        material->blends_vertex_colors_in_srgb = true;
        return material;
    }

    const std::vector<Primitive>& primitives(const Part& part, Xml object, int filament) {
        const auto [known, is_new] = meshes_.try_emplace({object, filament});
        if (!is_new) return known->second;
        std::vector<glm::dvec3> points;
        for (const Xml vertex : child_of(child_of(object, "mesh"), "vertices"))
            points.push_back({package_.number(vertex.attribute("x").value()),
                              package_.number(vertex.attribute("y").value()),
                              package_.number(vertex.attribute("z").value())});
        std::vector<Batch> batches = read_triangles(part, object, filament, points);
        Mesh vertices;
        vertices.set_positions(points);
        for (Batch& batch : batches) known->second.push_back(primitive(std::move(batch), vertices));
        return known->second;
    }

    // Adds an object and, recursively, its components. `reference` is a build <item> or a <component>.
    void add_instance(const Part& referring_part, Xml reference, glm::dmat4 matrix, int filament,
                      std::optional<std::size_t> parent) {
        constexpr std::size_t max_depth = 256;
        const Part& part =
            value_of(reference, "path").empty() ? referring_part : package_.part(value_of(reference, "path"));
        const Xml object = package_.resource(part, value_of(reference, "objectid"));
        if (std::ranges::count(ancestors_, object) > 0) package_.fail("the components form a cycle");
        if (ancestors_.size() == max_depth)
            package_.fail(fmt::format("components are nested past the limit of {}", max_depth));
        tally_.add_instances(1);
        if (value_of(object, "type") == "other") return;  // It is not printed.

        if (const std::vector<double> values = package_.numbers(value_of(reference, "transform")); !values.empty()) {
            if (values.size() != 12) package_.fail(fmt::format("a transform has 12 numbers, not {}", values.size()));
            glm::dmat4 local(1);
            for (int i = 0; i < 12; ++i) local[i / 3][i % 3] = values[i];
            matrix *= local;
        }
        const std::size_t node = model_.add_node({.name = std::string(value_of(object, "name"))}, parent);
        if (model_.nodes[node].name.empty()) model_.nodes[node].name = fmt::format("object_{}", value_of(object, "id"));
        if (const std::vector<Primitive>& drawn = primitives(part, object, filament); !drawn.empty())
            model_.add_node({.rest = {.matrix = matrix}, .primitives = drawn}, node);
        const std::string_view built_id = ancestors_.empty() ? value_of(object, "id") : "";
        ancestors_.push_back(object);
        std::size_t index = 0;
        for (const Xml component : child_of(object, "components"))
            if (const Volume volume = slicer_.component(built_id, index++, value_of(component, "objectid"));
                is_drawn(volume))
                add_instance(part, component, matrix, volume.filament > 0 ? volume.filament : filament, node);
        ancestors_.pop_back();
    }

    Package package_;
    Properties properties_;
    SlicerSettings slicer_;
    bool splits_parts_;
    std::map<std::pair<Xml, int>, std::vector<Primitive>> meshes_;
    std::vector<Xml> ancestors_;
    Model model_;
    ModelTally tally_{package_.file};
    bool has_negative_volume_ = false;
};

}  // namespace
}  // namespace tintype::three_mf

namespace tintype {

Model import_3mf(const FileData& file, bool splits_parts) {
    return three_mf::Importer(file, splits_parts).import();
}

}  // namespace tintype
