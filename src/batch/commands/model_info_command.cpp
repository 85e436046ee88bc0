#include "batch/commands/info_command.hpp"

#include "base/text.hpp"
#include "batch/jobs/model_input.hpp"
#include "batch/workers/pool.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

using Row = std::vector<std::string>;

// The columns are aligned. A table without rows is left out.
std::string table_text(std::string_view title, const std::vector<Row>& rows) {
    if (rows.empty()) return {};
    constexpr std::size_t widest_padded = 48;
    std::vector<std::size_t> widths(rows[0].size());
    for (const Row& row : rows)
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::min(std::max(widths[i], row[i].size()), widest_padded);
    std::string text = fmt::format("  {}:\n", title);
    for (const Row& row : rows) {
        std::string line = "  ";
        for (std::size_t i = 0; i < row.size(); ++i)
            line += fmt::format("  {:{}}", printable(row[i]), std::max<std::size_t>(widths[i], 1));
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

std::string material_text(const Material& material) {
    const Json record = material_record(material);
    std::vector<std::string> values;
    for (const auto& [key, value] : *record.object())
        if (key != "name" && key != "maps")
            values.push_back((key == "type" ? "" : key + ' ') +
                             (value.string() != nullptr ? *value.string() : to_compact_json(value)));
    for (const Json& map : *record.find("maps")->array()) values.push_back(*map.string());
    return join(values, ", ");
}

std::string facts_text(const Path& file, const ModelFacts& facts) {
    constexpr int deepest_indent = 32;
    const auto named = [](const std::string& name, std::size_t index) {
        return name.empty() ? fmt::format("(number {})", index) : name;
    };
    std::vector<Row> parts, materials, textures, clips, cameras, variants;
    for (const ModelFacts::Part& part : facts.parts)
        parts.push_back({std::string(2 * std::size_t(std::min(part.depth, deepest_indent)), ' ') + part.name +
                             (part.is_visible ? "" : " (hidden)"),
                         part.materials.empty() ? "" : counted(part.triangles, "triangle"),
                         join(part.materials, ", ")});
    for (const MaterialPtr& material : facts.materials) materials.push_back({material->name, material_text(*material)});
    for (const auto& [name, size, image, uses] : facts.textures)
        textures.push_back({name, fmt::format("{}x{}", size.x, size.y),
                            fmt::format("{} KiB", (image.bytes.size() + 1023) / 1024), join(uses, ", ")});
    for (const auto& [name, seconds] : facts.clips)
        clips.push_back({named(name, clips.size()), fmt::format("{:.4g} s", seconds)});
    for (const std::string& name : facts.cameras) cameras.push_back({named(name, cameras.size())});
    for (const std::string& name : facts.variants) variants.push_back({named(name, variants.size())});
    const glm::dvec3 low = facts.bounds.low + 0.0, high = facts.bounds.high + 0.0;
    return fmt::format("{}\n  triangles: {}\n  vertices: {}\n  size: {}, from ({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, "
                       "{:.4g}, {:.4g})\n",
                       printable(file.string()), facts.triangles, facts.vertices, size_text(facts.bounds), low.x, low.y,
                       low.z, high.x, high.y, high.z) +
           table_text("parts", parts) + table_text("materials", materials) + table_text("textures", textures) +
           table_text("clips", clips) + table_text("cameras", cameras) + table_text("variants", variants);
}

Outcome describe_model(const InputFile& input, const BatchOptions& batch) {
    Assets assets;
    Inputs inputs;
    const ModelInput model(input, batch.scene, assets, inputs);
    const ModelFacts facts = model.facts(true);
    Json record = to_json(facts);
    record.object()->insert(record.object()->begin(), {"input", input.path.string()});
    return {.notes = {batch.console.json ? to_compact_json(record) + '\n' : facts_text(input.path, facts)},
            .diagnostics = model.model().warnings};
}

}  // namespace

Status run_model_info(BatchOptions batch) {
    if (batch.selection.match.empty())
        for (const std::string& extension : model_extensions_in_folders())
            batch.selection.match.push_back('*' + extension);
    const std::vector<InputFile> files = find_inputs(batch.selection);
    if (files.empty()) throw bad_usage("no models: the folder holds none");
    Status worst = Status::done;
    const auto deliver = [&](std::size_t index, const Outcome& outcome) {
        for (const std::string& text : outcome.notes) write_standard_output(text);
        for (const Diagnostic& diagnostic : outcome.diagnostics) fmt::print(stderr, "{}\n", to_string(diagnostic));
        if (outcome.status != Status::done && batch.console.json)
            write_standard_output(to_compact_json(Json::Object{{"input", files[index].path.string()},
                                                               {"error", to_string(outcome.diagnostics.back())}}) +
                                  '\n');
        worst = std::max(worst, outcome.status);
    };
    run_pool({.workers = worker_count(batch, files.size()), .in_order = true},
             {.count = files.size(),
              .run = [&](std::size_t index, const Progress&) { return describe_model(files[index], batch); },
              .name = [&](std::size_t index) { return files[index].path.string(); },
              .deliver = deliver});
    return worst;
}

}  // namespace tintype
