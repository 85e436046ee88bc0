#include "base/text.hpp"
#include "scene/format/patch.hpp"
#include "scene/format/read_scene.hpp"
#include "support/properties.hpp"

namespace tintype::scene_properties {
namespace {

std::string pick_word() {
    static const std::vector<std::string> words =
        split("type name objects children mesh material materials fog effects lights camera image width position color "
              "texture background exp2 sphere phong tonemap #102030 a/b ~ é",
              ' ');
    return words[pick(0, int(words.size()) - 1)];
}

Json pick_json(int depth);

Json pick_object(int depth) {
    Json object = Json::Object{};
    for (int count = pick(0, 4); count > 0; --count) object.set(pick_word(), pick_json(depth - 1));
    return object;
}

Json pick_json(int depth) {
    switch (pick(0, depth > 0 ? 6 : 3)) {
    case 0: return {};
    case 1: return pick(0, 1) == 1;
    case 2: return pick(-8, 8) / 4.0;
    case 3: return pick_word();
    case 4: {
        Json::Array items;
        for (int count = pick(0, 3); count > 0; --count) items.push_back(pick_json(depth - 1));
        return items;
    }
    default: return pick_object(depth);
    }
}

const Json* value_at(const Json& document, const std::string& pointer) {
    const Json* here = &document;
    for (const std::string& token : split(pointer.substr(1), '/')) {
        here = here->array() != nullptr ? &here->array()->at(std::stoul(token))
                                        : here->find(replace_all(replace_all(token, "~1", "/"), "~0", "~"));
        if (here == nullptr) break;
    }
    return here;
}

}  // namespace

TEST_CASE("each error of any document points at the line of the value that it names") {
    check_property(
        [] {
            const Json written = pick_object(4);
            const Json document = parse_json({.name = "s.json", .text = to_pretty_json(written)});
            RC_ASSERT(document == written);
            for (const Diagnostic& error : read_scene(document).errors) {
                RC_ASSERT(error.where.file == "s.json" && error.where.line > 0);
                if (const Json* value = value_at(document, error.pointer))
                    RC_ASSERT(value->origin().of_value().line == error.where.line);
            }
        },
        1000);
}

TEST_CASE("a change is refused as bad input, or else its value is where it says") {
    check_property(
        [] {
            Json document = pick_object(3);
            Change change{"", Json::Array{pick_json(1)}};
            for (int count = pick(1, 3); count > 0; --count)
                change.pointer = child_pointer(change.pointer, pick(0, 3) > 0 ? pick_word() : pick(0, 1) ? "0" : "-");
            try {
                const std::string pointer = apply_change(document, change);
                RC_ASSERT(*value_at(document, pointer) == change.value);
            } catch (const Failure& failure) {
                RC_ASSERT(failure.status() == Status::bad_input);
            }
        },
        1000);
}

TEST_CASE("a merge patch changes only the keys that it has, and changes nothing the second time") {
    check_property(
        [] {
            const Json before = pick_object(3), patch = pick_object(3);
            Json once = before;
            merge_patch(once, patch);
            for (const auto& [key, value] : *before.object())
                if (patch.find(key) == nullptr) RC_ASSERT(*once.find(key) == value);
            for (const auto& [key, value] : *patch.object()) {
                RC_ASSERT(value.is_null() == (once.find(key) == nullptr));
                if (!value.is_null() && value.object() == nullptr) RC_ASSERT(*once.find(key) == value);
            }
            Json twice = once;
            merge_patch(twice, patch);
            RC_ASSERT(twice == once);
        },
        1000);
}

}  // namespace tintype::scene_properties
