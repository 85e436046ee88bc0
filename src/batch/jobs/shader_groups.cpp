#include "batch/jobs/shader_groups.hpp"

#include "batch/jobs/load.hpp"
#include "scene/hosts/translations.hpp"
#include "world/import/import.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

bool is_isf_file(const Path& path) {
    constexpr std::uint64_t enough = 1 << 16;
    try {
        return is_isf(read_file_start(path, enough));
    } catch (const Failure&) {
        return false;  // The job reports it.
    }
}

}  // namespace

std::vector<InputFile> group_shaders(const std::vector<InputFile>& files) {
    const auto is_vertex_shader = [](const InputFile& file) {
        return is_shader_file(file.path) && stage_of_file(file.path) == glsl::Stage::vertex;
    };
    const auto is_named_model = [](const InputFile& file) { return file.folder.empty() && is_model_file(file.path); };
    std::map<Path, Path> leaders;  // The file that stands for each file of a program.
    bool takes_models = false;
    for (const InputFile& file : files) {
        if (!is_vertex_shader(file)) continue;
        const std::map<glsl::Stage, Path> stages = stages_beside(file.path);
        const auto fragment = stages.find(glsl::Stage::fragment);
        const bool is_filter = fragment != stages.end() && is_isf_file(fragment->second);
        for (const auto& [stage, path] : stages)
            leaders[absolute_normal(path)] = is_filter ? fragment->second : file.path;
        takes_models = takes_models || (!is_filter && file.folder.empty());
    }
    if (leaders.empty()) return files;

    std::vector<InputFile> models, grouped;
    if (takes_models) std::ranges::copy_if(files, std::back_inserter(models), is_named_model);
    std::set<Path> seen;
    for (InputFile file : files) {
        if (const auto leader = leaders.find(absolute_normal(file.path)); leader != leaders.end())
            file.path = leader->second;
        if (!seen.insert(absolute_normal(file.path)).second || (takes_models && is_named_model(file))) continue;
        if (models.empty() || !is_vertex_shader(file) || !file.folder.empty()) {
            grouped.push_back(file);
            continue;
        }
        for (const InputFile& model : models) grouped.push_back({file.path, {}, model.path, file.model_folders});
    }
    return grouped;
}

}  // namespace tintype
