#include "world/import/obj/obj_file.hpp"

#include "base/text.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/text_scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace tintype {
namespace {

class ObjParser {
public:
    ObjParser(const FileData& file, MaterialLibrary& library, bool splits_parts)
        : file_(file), library_(library), splits_parts_(splits_parts), text_(file, TextScanner::Syntax::wavefront) {}

    ObjContents parse() {
        text_.expect_text();
        std::string_view last_keyword;
        while (text_.next_line()) {
            if (text_.peek_line().starts_with("#MRGB ")) read_painted_colors(text_.peek_line().substr(6));
            const std::string_view keyword = text_.word();
            if (keyword.empty()) continue;
            last_keyword = keyword;
            read_statement(keyword);
        }
        drop_indices_into_nothing();
        for (const IndexUsage& usage : index_usage_)
            if (usage.highest > count(usage))
                throw bad_input({.where = {file_.name, usage.line},
                                 .message = fmt::format("index {} is out of range: there are {} {}", usage.highest,
                                                        count(usage), usage.noun)});
        check_truncation(last_keyword);
        if (obj_.batches.empty() && !obj_.points.empty()) add_point_cloud();
        finish_colors();
        return std::move(obj_);
    }

private:
    // The highest index used into one attribute list. Checked last, as a face may precede its vertices.
    struct IndexUsage {
        const char* noun;
        std::int64_t highest = 0;
        int line = 0;
    };

    std::int64_t count(const IndexUsage& usage) const {
        return std::array{std::ssize(obj_.points), std::ssize(obj_.uvs),
                          std::ssize(obj_.normals)}[&usage - index_usage_.data()];
    }

    void read_statement(std::string_view keyword) {
        if (keyword == "v") {
            read_vertex();
        } else if (keyword == "vt") {
            const double u = text_.number(text_.word());
            const std::string_view v = text_.word();
            obj_.uvs.emplace_back(u, v.empty() ? 0 : text_.number(v));
        } else if (keyword == "vn") {
            const glm::dvec3 normal{text_.number(text_.word()), text_.number(text_.word()), text_.number(text_.word())};
            obj_.normals.push_back(normalize_or(normal, glm::vec3(0)));
        } else if (keyword == "f" || keyword == "l" || keyword == "p") {
            read_element(keyword == "f" ? Topology::triangles : keyword == "l" ? Topology::lines : Topology::points);
        } else if (keyword == "s") {
            const std::string group = lowercase(text_.word());
            smoothing_ = group == "off" || group == "0" || group.empty()
                             ? 0
                             : smoothing_groups_.try_emplace(group, smoothing_groups_.size() + 1).first->second;
        } else if (keyword == "usemtl") {
            material_ = text_.rest_of_line();
            material_line_ = text_.line();
            batch_ = nullptr;
        } else if (keyword == "o" || keyword == "g") {
            obj_.names_parts = true;
            if (!splits_parts_) return;
            const std::string name(text_.rest_of_line());
            part_ = keyword == "o" ? ObjPart{name} : ObjPart{part_.object, name};
            batch_ = nullptr;
        } else if (keyword == "mtllib") {
            library_.add_files(text_.rest_of_line(), text_.error("").where);
        } else if (keyword == "curv" || keyword == "surf") {
            text_.fail("free-form curves and surfaces are not supported", "export the model as polygons");
        } else if (text_.line_is_unterminated() && std::string_view("usemtl").starts_with(keyword)) {
            text_.fail("the file is cut short");
        }
    }

    // A position, then optionally a colour, or a weight, which only curves use.
    void read_vertex() {
        obj_.points.push_back(text_.point());
        check_model_size(file_, obj_.points.size());
        glm::vec4 color(-1);
        int extras = 0;
        for (std::string_view word; extras < 4 && !(word = text_.word()).empty();)
            if (const double value = text_.number(word); std::abs(value) < 1e30)
                color[extras++] = float(value);
            else
                ++extras;
        if (extras < 3) return;
        obj_.colors.resize(obj_.points.size(), glm::vec4(-1));
        obj_.colors.back() = color;
    }

    // ZBrush writes eight hexadecimal digits for each vertex: its mask, and then its colour.
    void read_painted_colors(std::string_view digits) {
        for (; digits.size() >= 8; digits.remove_prefix(8)) {
            std::uint32_t bits = 0;
            std::from_chars(digits.data(), digits.data() + 8, bits, 16);
            painted_.emplace_back(glm::vec3(bits >> 16 & 255, bits >> 8 & 255, bits & 255) / 255.0F, 1);
        }
    }

    // Some programs write `f 1/1 2/2 3/3` although the file has no texture coordinates, and likewise for normals.
    void drop_indices_into_nothing() {
        for (const auto& [usage, index] :
             {std::pair(&index_usage_[1], &ObjCorner::uv), {&index_usage_[2], &ObjCorner::normal}}) {
            if (usage->highest == 0 || count(*usage) > 0) continue;
            usage->highest = 0;
            for (ObjBatch& batch : obj_.batches)
                for (ObjCorner& corner : batch.corners) corner.*index = obj_no_index;
        }
    }

    // Converts the colours to linear. Before this, -1 marks a channel that the file omits.
    void finish_colors() {
        if (obj_.colors.empty()) obj_.colors = std::move(painted_);
        if (obj_.colors.empty()) return;
        obj_.colors.resize(obj_.points.size(), glm::vec4(-1));
        glm::vec4 highest(0);
        for (const glm::vec4& color : obj_.colors) highest = glm::max(highest, color);
        const glm::vec4 white(glm::vec3(is_unit_range_color(std::max({highest.r, highest.g, highest.b})) ? 1 : 255),
                              is_unit_range_color(highest.a) ? 1 : 255);
        for (glm::vec4& color : obj_.colors)
            color = linear_vertex_color(glm::mix(color / white, glm::vec4(1), glm::equal(color, glm::vec4(-1))));
    }

    std::uint32_t read_index(std::string_view word, IndexUsage& usage) const {
        std::int64_t index = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), index);
        if (error != std::errc() || end != word.data() + word.size())
            text_.fail("expected an index, not " + in_quotes(word));
        if (index == 0 && &usage != index_usage_.data()) return obj_no_index;  // Some programs write 1/0/0.
        if (index < 0 && count(usage) == 0 && &usage != index_usage_.data()) return obj_no_index;
        if (index == 0 || index < -count(usage))
            text_.fail(fmt::format("index {} is out of range: there are {} {} so far, counted from 1", index,
                                   count(usage), usage.noun));
        if (index < 0) index += count(usage) + 1;
        if (index > usage.highest) usage = {usage.noun, index, text_.line()};
        return std::uint32_t(index - 1);
    }

    ObjCorner read_corner(std::string_view word) {
        std::array<std::uint32_t, 3> indices{obj_no_index, obj_no_index, obj_no_index};
        for (std::size_t i = 0; i < 3 && !word.empty(); ++i) {
            const std::string_view part = word.substr(0, word.find('/'));
            if (i == 0 || !part.empty()) indices[i] = read_index(part, index_usage_[i]);
            word.remove_prefix(std::min(part.size() + 1, word.size()));
        }
        return {indices[0], indices[1], indices[2]};
    }

    ObjBatch& batch(Topology topology) {
        if (batch_ != nullptr && batch_->topology == topology) return *batch_;
        const auto [known, is_new] = batch_indices_.try_emplace({part_, material_, topology}, obj_.batches.size());
        if (is_new) {
            tally_.add_instances(1);
            obj_.batches.push_back({material_, topology, material_line_, part_});
        }
        return *(batch_ = &obj_.batches[known->second]);
    }

    void read_element(Topology topology) {
        ObjBatch& into = batch(topology);
        const std::size_t start = into.corners.size();
        for (std::string_view word; !(word = text_.word()).empty();) into.corners.push_back(read_corner(word));
        const std::size_t size = into.corners.size() - start;
        if (size < std::size_t(topology))
            text_.fail(fmt::format("expected {} or more vertices, not {}", int(topology), size));
        const ObjCorner &first = into.corners[start], &last = into.corners.back();
        if (text_.line_is_unterminated() && ((first.uv != obj_no_index && last.uv == obj_no_index) ||
                                             (first.normal != obj_no_index && last.normal == obj_no_index)))
            text_.fail("the file is cut short");
        tally_.add_vertices(size);
        into.elements.push_back({std::uint32_t(into.corners.size()), smoothing_});
    }

    // OBJ has no counts and no end marker, so the sign of truncation is data that only missing faces could have used.
    void check_truncation(std::string_view last_keyword) {
        constexpr int many_unused = 8;
        const std::int64_t unused = std::ssize(obj_.points) - index_usage_[0].highest;
        const bool unterminated = text_.line_is_unterminated();
        if (obj_.batches.empty()) {
            if (!obj_.uvs.empty() || !library_.empty() ||
                (!obj_.normals.empty() && obj_.normals.size() != obj_.points.size()))
                text_.fail("the file has no faces: it may be cut short", "a point cloud has no mtllib or vt lines");
            if (unterminated)
                warn("the file has no faces and ends within a line: it may be cut short, and is drawn as points");
        } else if (unused > 0 && last_keyword == "v" && !unterminated) {
            warn("the file ends with vertices that no face uses: it may be cut short");
        } else if ((unused > 0 && last_keyword.starts_with('v')) || (unused >= many_unused && unterminated)) {
            text_.fail("the file is cut short: it ends before any face uses its last vertices");
        } else if (unterminated && last_keyword == "f" && may_end_within_index()) {
            warn("the file ends within its last face: it may be cut short");
        } else if (const std::size_t used = count_used_points();
                   2 * used < obj_.points.size() && obj_.points.size() - used >= many_unused) {
            warn(fmt::format("its faces use only {} of its {} vertices: the file may be cut short", used,
                             obj_.points.size()));
        }
    }

    std::size_t count_used_points() const {
        std::vector<bool> is_used(obj_.points.size());
        for (const ObjBatch& batch : obj_.batches)
            for (const ObjCorner& corner : batch.corners) is_used[corner.point] = true;
        return std::size_t(std::count(is_used.begin(), is_used.end(), true));
    }

    // Whether the last index could have had another digit, and no other face bears it out.
    bool may_end_within_index() const {
        const std::vector<ObjCorner>& own = batch_->corners;
        const std::size_t start = batch_->elements.size() > 1 ? batch_->elements.end()[-2].end : 0;
        const ObjCorner &last = own.back(), &before = own.end()[-2];
        const int slot = last.normal != obj_no_index ? 2 : last.uv != obj_no_index ? 1 : 0;
        const auto index = [&](const ObjCorner& corner) {
            return std::int64_t{std::array{corner.point, corner.uv, corner.normal}[slot]} + 1;
        };
        if (10 * index(last) > count(index_usage_[slot]) || (slot > 0 && index(last) == index(before))) return false;
        for (const ObjBatch& batch : obj_.batches) {
            std::size_t first = 0;
            for (const ObjBatch::Element& element : batch.elements) {
                const std::span corners(&batch.corners[first], element.end - first);
                const auto has = [&](const ObjCorner& wanted) {
                    return std::ranges::count(corners, wanted.point, &ObjCorner::point) > 0;
                };
                if ((&batch != batch_ || first != start) && std::ranges::count(corners, last) > 0 &&
                    (has(before) || has(own[start])))
                    return false;
                first = element.end;
            }
        }
        return true;
    }

    void warn(std::string message) { obj_.warnings.push_back(text_.error(std::move(message)).as(Severity::warning)); }

    void add_point_cloud() {
        ObjBatch& cloud = batch(Topology::points);
        for (std::uint32_t i = 0; i < obj_.points.size(); ++i)
            cloud.corners.push_back({.point = i, .normal = obj_.normals.empty() ? obj_no_index : i});
    }

    const FileData& file_;
    MaterialLibrary& library_;
    bool splits_parts_;
    TextScanner text_;
    ObjContents obj_;
    std::array<IndexUsage, 3> index_usage_{{{"vertices"}, {"texture coordinates"}, {"normals"}}};
    std::map<std::tuple<ObjPart, std::string, Topology>, std::size_t> batch_indices_;
    ModelTally tally_{file_};
    ObjPart part_;
    std::map<std::string, std::uint32_t> smoothing_groups_;
    std::vector<glm::vec4> painted_;
    ObjBatch* batch_ = nullptr;
    std::string material_;
    int material_line_ = 0;
    std::uint32_t smoothing_ = 0;
};

}  // namespace

ObjContents parse_obj(const FileData& file, MaterialLibrary& library, bool splits_parts) {
    return ObjParser(file, library, splits_parts).parse();
}

}  // namespace tintype
