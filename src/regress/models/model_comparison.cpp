#include "regress/models/model_comparison.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/jobs/load.hpp"
#include "batch/jobs/model_input.hpp"
#include "compare/difference_image.hpp"
#include "image/sheet.hpp"
#include "regress/causes/blame.hpp"
#include "regress/models/fact_changes.hpp"
#include "regress/results/comparison_record.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {
namespace {

constexpr int view_side = 512;
constexpr std::size_t most_sheet_rows = 18;

void set_value(Json& scene, const char* pointer, Json value) {
    apply_change(scene, {pointer, from_command_line(std::move(value), "compare")});
}

// One of the two models. It is drawn at rest, because a re-export may reorder its clips.
class Version {
public:
    Version(const InputFile& file, const SceneOptions& options, Inputs& inputs, Revision* revision)
        : inputs_(inputs), revision_(revision), model_(load(file, options)), facts_(model_.facts(false)),
          is_gltf_(extension_of(file.path) == ".glb" || extension_of(file.path) == ".gltf") {}

    const ModelFacts& facts() const { return facts_; }
    const Diagnostics& warnings() const { return model_.model().warnings; }

    ModelVersion content() const { return {model_.model(), facts_, !is_gltf_}; }

    // With `from`, the camera is that one, and otherwise it frames this model.
    std::unique_ptr<World> world(std::string_view view, const std::optional<std::string>& variant,
                                 const std::optional<Viewpoint>& from) {
        const OverlayScope scope(revision_);
        Json json = model_.scene();
        set_value(json, "/image", Json::Object{{"width", view_side}, {"height", view_side}});
        set_value(json, "/background", "transparent");
        set_value(json, "/camera", Json::Object{{"view", view}, {"fov", fov_of_views}});
        set_value(json, "/objects/model/clip", false);
        if (variant)
            set_value(json, "/objects/model/variant",
                      std::ranges::find(facts_.variants, *variant) - facts_.variants.begin());
        Scene scene = read_valid_scene(json);
        if (from) scene.camera.matrix = from->to_world;
        return std::make_unique<World>(std::make_shared<const Scene>(std::move(scene)), json, std::nullopt, assets_,
                                       model_.access(), inputs_);
    }

private:
    ModelInput load(const InputFile& file, const SceneOptions& options) {
        const OverlayScope scope(revision_);
        return {file, options, assets_, inputs_};
    }

    Inputs& inputs_;
    Revision* revision_;
    Assets assets_;
    ModelInput model_;
    ModelFacts facts_;
    bool is_gltf_;
};

class ModelComparison {
public:
    ModelComparison(const ModelPair& pair, const SceneOptions& options, const CompareOptions& rule, Renderer& renderer,
                    Inputs& inputs)
        : pair_(pair), rule_(rule), renderer_(renderer),
          before_(pair.before, options, pair.revision != nullptr ? old_inputs_ : inputs, pair.revision),
          after_(pair.after, options, inputs, nullptr) {}

    ModelReview run(const Progress& progress) {
        const ContentChanges content = content_changes(before_.content(), after_.content(), rule_.tolerance);
        const std::vector<FactChange> changes = fact_changes(before_.facts(), after_.facts(), content);
        // Rounding that the content has been allowed would show in pictures too. They can then only explain.
        const bool is_explained = content.has_excused && std::ranges::none_of(changes, &FactChange::fails);
        std::vector<std::string> looks;
        if (!content.is_exact && !is_explained) looks = changed_looks(progress);
        if (review_.pictures.empty() && pair_.draws_unchanged) draw_unchanged();
        conclude(changes, looks);
        if (content.has_left_out_cameras)
            review_.warnings.push_back(warning_at({pair_.after.path.string()},
                                                  "Blender has exported it without the old model's cameras",
                                                  "tick Cameras in its glTF exporter to keep them"));
        return std::move(review_);
    }

private:
    void draw_unchanged() {
        const std::string_view side = view_names[0];
        const Viewpoint camera = shared_camera(side);
        AnyImage old_image = renderer_.render(*before_.world(side, {}, camera)).encoded;
        Image8 difference = difference_image(old_image, old_image, compare(old_image, old_image, rule_), rule_);
        review_.pictures.push_back({std::string(side),
                                    std::move(std::get<Image8>(old_image)),
                                    renderer_.render(*after_.world(side, {}, camera)).encoded,
                                    std::move(difference),
                                    {}});
    }

    std::vector<std::string> changed_looks(const Progress& progress) {
        std::vector<std::optional<std::string>> variants{std::nullopt};
        for (const std::string& name : after_.facts().variants)
            if (std::ranges::count(before_.facts().variants, name) > 0 && std::ranges::count(variants, name) == 0)
                variants.emplace_back(name);
        const std::vector<std::string_view> sides(view_names.begin(), view_names.begin() + 6);
        const auto cameras = vector_of(sides, [&](std::string_view side) { return shared_camera(side); });
        std::vector<std::string> looks;
        for (const std::optional<std::string>& variant : variants) {
            std::vector<std::string> changed;
            for (std::size_t i = 0; i < sides.size(); ++i) {
                if (!compare_view(sides[i], variant, cameras[i])) changed.emplace_back(sides[i]);
                progress(double(review_.views.size()) / double(sides.size() * variants.size()));
            }
            if (changed.empty()) continue;
            looks.push_back((variant ? "variant " + *variant + " looks" : "it looks") +
                            " different from: " + join(changed, ", "));
            if (!worst_blame_.empty()) looks.back() += " (" + worst_blame_ + ')';
            worst_blame_.clear();
            worst_pixels_ = 0;
        }
        return looks;
    }

    Viewpoint shared_camera(std::string_view side) {
        const std::unique_ptr<World> before = before_.world(side, {}, {}), after = after_.world(side, {}, {});
        const auto both = [&](const std::function<void(const SceneSnapshot&)>& visit) {
            visit(before->snapshot());
            visit(after->snapshot());
        };
        return resolve_camera(before->snapshot(), {both, false, [](const Object&, std::size_t) {}});
    }

    // Returns whether the two look the same.
    bool compare_view(std::string_view side, const std::optional<std::string>& variant, const Viewpoint& camera) {
        const std::unique_ptr<World> before = before_.world(side, variant, camera),
                                     after = after_.world(side, variant, camera);
        const AnyImage old_image = renderer_.render(*before).encoded, new_image = renderer_.render(*after).encoded;
        Comparison comparison = compare(old_image, new_image, rule_);
        Json& record = review_.views.emplace_back(comparison_record(comparison));
        record.object()->insert(record.object()->begin(),
                                {{"view", side}, {"variant", variant ? Json(*variant) : Json()}});
        if (comparison.failing_pixels > worst_pixels_) {
            worst_pixels_ = comparison.failing_pixels;
            worst_blame_ = blame(comparison, *before, *after);
        }

        if (comparison.same()) return true;
        if (++changed_views_ <= most_sheet_rows && pair_.keeps_pictures)
            review_.pictures.push_back({(variant ? *variant + ", " : "") + std::string(side),
                                        std::get<Image8>(old_image).clone(), std::get<Image8>(new_image).clone(),
                                        difference_image(old_image, new_image, comparison, rule_),
                                        std::move(comparison)});
        return false;
    }

    // Where the new model has nothing, the change belongs to what the old one had there.
    std::string blame(const Comparison& comparison, World& before, World& after) {
        const RenderRequest request{.encoded = false, .data = true, .parts = true};
        PartImage parts = renderer_.render(after, request).parts;
        const PartImage old_parts = renderer_.render(before, request).parts;
        for (std::size_t i = 0; i < parts.instance.count(); ++i)
            if (parts.instance.data()[i] == 0 && old_parts.instance.data()[i] != 0)
                parts.instance.data()[i] = old_parts.instance.data()[i] + int(parts.snapshot.instances.size());
        for (MeshInstance instance : old_parts.snapshot.instances) {
            instance.part += int(parts.snapshot.parts.size());
            parts.snapshot.instances.push_back(std::move(instance));
        }
        std::ranges::copy(old_parts.snapshot.parts, std::back_inserter(parts.snapshot.parts));
        const std::vector<ObjectShare> shares = blame_objects(comparison.changed, parts);
        return shares.empty() || shares[0].part.empty()
                   ? ""
                   : "mostly part " + shares[0].part + ", material " + shares[0].material;
    }

    void conclude(const std::vector<FactChange>& changes, const std::vector<std::string>& looks) {
        review_.is_same = looks.empty() && std::ranges::none_of(changes, &FactChange::fails);
        std::vector<std::string>& lines = review_.changes = vector_of(changes, &FactChange::text);
        lines.insert(lines.begin() + std::ranges::count_if(changes, &FactChange::fails), looks.begin(), looks.end());
        for (const Version* version : {&before_, &after_})
            std::ranges::copy(version->warnings(), std::back_inserter(review_.warnings));
        if (pair_.keeps_pictures && changed_views_ > most_sheet_rows)
            lines.push_back("the pictures show the first " + std::to_string(most_sheet_rows) + " of " +
                            counted(std::int64_t(changed_views_), "changed view"));
    }

    const ModelPair& pair_;
    const CompareOptions& rule_;
    Renderer& renderer_;
    Inputs old_inputs_;  // A revision's files have the same paths as the present ones.
    Version before_;
    Version after_;
    ModelReview review_;
    std::size_t changed_views_ = 0;
    std::int64_t worst_pixels_ = 0;  // These two are of the current variant's views.
    std::string worst_blame_;
};

}  // namespace

Image8 ModelReview::sheet() const {
    std::vector<SheetCell> cells;
    for (const ViewPictures& view : pictures) {
        cells.push_back({view.before.clone(), view.name + ": old"});
        cells.push_back({view.after.clone(), view.name + ": new"});
        cells.push_back(
            {view.difference.clone(), view.comparison.same() ? "no change at rest" : view.name + ": difference"});
    }
    return compose_sheet(cells, 3);
}

ModelReview review_models(const ModelPair& pair, const SceneOptions& options, const CompareOptions& rule,
                          Worker& worker) {
    return ModelComparison(pair, options, rule, worker.renderer, worker.inputs).run(worker.progress);
}

}  // namespace tintype
