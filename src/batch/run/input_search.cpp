#include "batch/run/input_search.hpp"

#include "batch/outputs/ownership.hpp"
#include "batch/workers/pool.hpp"
#include "scene/format/reader.hpp"

#include <fmt/format.h>

namespace tintype {
namespace {

bool names_a_file(const Json& value) {
    if (const Json::Array* items = value.array()) return std::ranges::any_of(*items, names_a_file);
    if (const Json::Object* members = value.object())
        return std::ranges::any_of(*members, names_a_file, &Json::Member::value);
    return value.string() != nullptr && name_is_taken(file_named_by(value, "").path);
}

// Whether a variant may read a file that its scene does not. A new type can turn an unknown key into a path.
bool may_add_an_input(const Change& change) {
    return change.pointer.ends_with("/type") || names_a_file(change.value);
}

void record_inputs(const Job& job, const std::set<Path>& files, DocumentCache& documents, Assets& assets,
                   Inputs& inputs) {
    if (job.is_image) return inputs.record(job.input, "");
    // Reading the whole scene for each of many variants would be slow.
    const auto& variants = documents.open(job.input, *job.options, inputs).variants;
    if (const auto variant = variants.find(job.variant);
        variant != variants.end() && std::ranges::none_of(variant->second, may_add_an_input))
        return;

    JobScene unused;
    const ParsedScene parsed = read_job_scene(job, documents, inputs, unused);
    for (const FileRef& file : parsed.files) inputs.record(file.path, "");

    const ModelAccess access = model_access(job);
    std::set<Path> models;
    for_each_object(parsed.scene.objects, [&](const Object& object) {
        if (object.model.empty() || !models.insert(object.model.path).second) return;
        Inputs read;  // A separate one, so that the model's bytes are freed before the next is read.
        try {
            if (ModelFiles(object.model.path, access, read).may_read_any(files))
                assets.model(object.model, access, read);
        } catch (const Failure&) {
            // The files read before the failure are still recorded.
        }
        for (const auto& [path, hash] : read.hashes()) inputs.record(path, "");
    });
}

}  // namespace

std::map<Path, Job> find_readers(const std::set<Path>& files, const std::vector<Job>& scenes,
                                 const BatchOptions& options) {
    std::map<Path, Job> readers;
    if (files.empty()) return readers;
    DocumentCache documents;
    Assets assets;
    // In workers, because an importer may crash or hang on a bad file.
    const auto search = [&](std::size_t index, const Progress&) {
        Inputs inputs;
        try {
            record_inputs(scenes[index], files, documents, assets, inputs);
        } catch (const Failure&) {
            // The job reports it when it runs.
        }
        Outcome outcome;
        for (const auto& [path, hash] : inputs.hashes())
            if (const Path real = resolved(path); files.contains(real) || files.contains(real.parent_path()))
                outcome.inputs.emplace_back(real, "");
        return outcome;
    };
    run_pool({.workers = worker_count(options, scenes.size()), .timeout = options.timeout},
             {.count = scenes.size(),
              .run = search,
              .name = [&](std::size_t index) { return scenes[index].name; },
              .deliver =
                  [&](std::size_t index, const Outcome& outcome) {
                      for (const auto& [path, hash] : outcome.inputs) readers.try_emplace(path, scenes[index]);
                  }});
    return readers;
}

Failure output_is_input_error(const Path& file, const std::string& writer, const Job& reader) {
    const std::string variant = reader.variant.empty() ? "" : "the variant " + reader.variant + " of ";
    return bad_file(file,
                    fmt::format("this would be {}, but it is also an input of {}{}; nothing was overwritten", writer,
                                variant, reader.input.string()),
                    "write to another folder, or move that input");
}

}  // namespace tintype
