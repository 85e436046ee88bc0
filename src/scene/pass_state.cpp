#include "scene/pass_state.hpp"

#include "base/slots.hpp"

#include <algorithm>

namespace tintype {
namespace {

std::vector<std::string_view> compare_words() {
    return {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"};
}

void describe_stencil_face(Fields& f, gl::StencilFace& face) {
    const auto operation = [](gl::StencilOp& target) {
        return slot::word(target, {"keep", "zero", "replace", "increment", "increment_wrap", "decrement",
                                   "decrement_wrap", "invert"});
    };
    constexpr Range byte{.min = 0, .max = 255};
    f.add("test", slot::word(face.test, compare_words()), "How `reference` must compare with the stored value.");
    f.add("reference", slot::integer(face.reference, byte), "The value to test against, and that `replace` stores.");
    f.add("read_mask", slot::integer(face.read_mask, byte), "The bits that are tested.");
    f.add("write_mask", slot::integer(face.write_mask, byte), "The bits that are written.");
    f.add("fail", operation(face.fail), "What happens where the stencil test fails.");
    f.add("depth_fail", operation(face.depth_fail), "What happens where only the depth test fails.");
    f.add("pass", operation(face.pass), "What happens where both tests pass.");
}

Slot stencil_slot(std::optional<gl::Stencil>& target) {
    return {form::Record{"stencil", [&target](Fields& f) {
                             gl::Stencil& stencil = target.emplace();
                             const auto has_back = std::make_shared<bool>(false);
                             describe_stencil_face(f, stencil.front);
                             f.add("back",
                                   {form::Record{"stencil of back faces",
                                                 [&stencil, has_back](Fields& back) {
                                                     *has_back = true;
                                                     describe_stencil_face(back, stencil.back);
                                                 }}},
                                   "Other settings for back faces. Without it, both sides are treated alike.");
                             f.finally(
                                 [&stencil, has_back] { stencil.back = *has_back ? stencil.back : stencil.front; });
                         }}};
}

void describe_blend(Fields& f, gl::Blend& blend) {
    const std::vector<std::string_view> factors{"zero",
                                                "one",
                                                "src_color",
                                                "one_minus_src_color",
                                                "src_alpha",
                                                "one_minus_src_alpha",
                                                "dst_alpha",
                                                "one_minus_dst_alpha",
                                                "dst_color",
                                                "one_minus_dst_color",
                                                "src_alpha_saturate",
                                                "constant_color",
                                                "one_minus_constant_color",
                                                "src1_color",
                                                "one_minus_src1_color",
                                                "src1_alpha",
                                                "one_minus_src1_alpha"};
    const std::vector<std::string_view> operations{"add", "subtract", "reverse_subtract", "min", "max"};
    const auto describe_function = [=](Fields& fields, gl::BlendFunction& function) {
        fields.add("source", slot::word(function.source, factors), "The factor of what the shader writes.");
        fields.add("destination", slot::word(function.destination, factors), "The factor of what the target holds.");
        fields.add("op", slot::word(function.op, operations), "How the two are combined.");
    };
    const auto has_alpha = std::make_shared<bool>(false);
    describe_function(f, blend.color);
    f.add("alpha",
          {form::Record{"blend of alpha",
                        [&blend, has_alpha, describe_function](Fields& alpha) {
                            *has_alpha = true;
                            describe_function(alpha, blend.alpha);
                        }}},
          "Other settings for the alpha channel. Without it, all four channels are treated alike.");
    f.finally([&blend, has_alpha] { blend.alpha = *has_alpha ? blend.alpha : blend.color; });
}

std::vector<Slot> blend_forms(std::vector<gl::Blend>& target) {
    using enum gl::BlendFactor;
    static constexpr std::array<gl::Blend, 7> modes{{gl::Blend::none,
                                                     {{src_alpha, one_minus_src_alpha}, gl::Blend::over.alpha},
                                                     gl::Blend::over,
                                                     gl::Blend::add,
                                                     gl::Blend::multiply,
                                                     {{one, one, gl::BlendOp::min}},
                                                     {{one, one, gl::BlendOp::max}}}};
    return {{form::Flag{[&target](bool on) { target.push_back(modes.at(on ? 1 : 0)); }}},
            {form::Word{{"none", "alpha", "premultiplied", "additive", "multiply", "min", "max"},
                        [&target](std::size_t i) { target.push_back(modes.at(i)); }}},
            {form::Record{"blend", [&target](Fields& f) { describe_blend(f, target.emplace_back()); }}}};
}

Slot depth_slot(std::optional<DepthState>& target) {
    const form::Flag flag{[&target](bool on) { target = on ? DepthState{} : DepthState{gl::Compare::always, false}; }};
    const form::Word test{compare_words(), [&target](std::size_t i) { target = DepthState{gl::Compare(i)}; }};
    return slot::either({{flag}, {test}, slot::record("depth state", target)});
}

Slot color_mask_slot(glm::bvec4& target, bool& is_valid) {
    const form::Flag all{[&target](bool on) { target = glm::bvec4(on); }};
    const form::Text letters{[&](const std::string& text, const SourceLocation&) {
        is_valid = text.find_first_not_of("rgba") == std::string::npos;
        for (int i = 0; i < 4; ++i) target[i] = text.find("rgba"[i]) != std::string::npos;
    }};
    return slot::either({{all}, {letters}}, true);
}

// Unlike a material's colour, these numbers are stored as they are written.
std::vector<Slot> clear_color_forms(PassClear& target) {
    const auto store = [&target](glm::dvec4 color) {
        target.clears_color = true;
        target.colors.push_back(color);
    };
    constexpr Range storable{.min = -0x1p31, .max = 0x1p32 - 1};
    const form::Vector numbers{1, 4, storable, false, [store](std::span<const double> values) {
                                   glm::dvec4 color(0, 0, 0, 1);
                                   std::ranges::copy(values, &color.r);
                                   store(color);
                               }};
    return {{form::Number{storable, false, [store](double value) { store(glm::dvec4(value)); }}},
            {numbers},
            {form::Color{true, [store](glm::vec4, glm::vec4 written) { store(written); }}}};
}

}  // namespace

Slot blend_slot(std::vector<gl::Blend>& target) {
    std::vector<Slot> forms = blend_forms(target);
    forms.push_back({form::List{[&target] { return slot::either(blend_forms(target)); }}});
    return slot::either(std::move(forms));
}

void DepthState::describe(Fields& f) {
    f.add("test", slot::word(test, compare_words()), "How a fragment's depth must compare with the stored one.");
    f.add("write", slot::flag(write), "Whether the fragment's depth is stored.");
    f.add("clamp", slot::flag(clamp), "Whether depth is clamped at the near and far planes, instead of clipped.");
}

void PassState::describe(Fields& f) {
    const form::Flag culls{[this](bool on) { cull = on ? gl::Cull::back : gl::Cull::none; }};
    const auto is_mask_valid = std::make_shared<bool>(true);
    f.keep_location(location);
    f.add("depth", depth_slot(depth),
          "The depth test. By default it is on for objects, and for vertices if the pass has a `depth` target.");
    f.add("stencil", stencil_slot(stencil), "The stencil test.");
    f.add("blend", blend_slot(blend),
          "How the shader's output is combined with what the target holds. `additive` adds it as it is. An array has "
          "an entry for each output.");
    f.add("blend_color", {form::Color{true, [this](glm::vec4, glm::vec4 written) { blend_color = written; }}},
          "The `constant_color` of `blend`.");
    f.add("cull", slot::either({{culls}, slot::word(cull, {"none", "back", "front"})}, "none"),
          "The faces that are not drawn.");
    f.add("clockwise", slot::flag(clockwise), "Whether front faces are those that appear clockwise.");
    f.add("color_mask", color_mask_slot(color_mask, *is_mask_valid),
          "The channels that are written, such as `\"rgb\"`.");
    f.add("polygon_offset", slot::vector(polygon_offset), "The factor and the units of `glPolygonOffset`.");
    f.add("wireframe", slot::flag(wireframe), "Whether only the edges of triangles are drawn.");
    f.add("line_width", slot::number(line_width, {.min = 0, .max = 64, .exclusive_min = true}),
          "The width of lines and the size of points, in pixels.");
    f.add("clip_distances", slot::integer(clip_distances, {.min = 0, .max = 8}),
          "How many of `gl_ClipDistance` are enabled. By default, all that the shaders write.");
    f.add("alpha_to_coverage", slot::flag(alpha_to_coverage),
          "Whether alpha decides how many samples of a multisample target are covered.");
    f.forbid(
        "color_mask", [is_mask_valid] { return !*is_mask_valid; }, "expected some of the letters r, g, b and a");
}

void PassClear::describe(Fields& f) {
    const auto with_flag = [](std::optional<bool>& clears, std::vector<Slot> forms) {
        forms.insert(forms.begin(), slot::flag(clears));
        return slot::either(std::move(forms));
    };
    const form::Number depth_value{zero_to_one, false,
                                   [this](double value) { std::tie(clears_depth, depth) = std::pair(true, value); }};
    const form::Number stencil_value{{.min = 0, .max = 255}, true, [this](double value) {
                                         std::tie(clears_stencil, stencil) = std::pair(true, int(value));
                                     }};
    f.add(
        "color", with_flag(clears_color, clear_color_forms(*this)),
        "The value for the outputs, or for a compute pass's images. `true` is the `background` for the image, and zero "
        "for targets. One number sets all four channels.");
    f.add("colors", {form::List{[this] { return slot::either(clear_color_forms(*this)); }}},
          "A value for each output, in place of `color`.");
    f.add("depth", with_flag(clears_depth, {{depth_value}}), "The depth. `true` is 1.");
    f.add("stencil", with_flag(clears_stencil, {{stencil_value}}), "The stencil value. `true` is 0.");
    f.add("buffers", slot::list(buffers, resource_name_slot), "Buffers that get their first contents back.");
    // As with glClear, what is not named is kept.
    f.finally([this] {
        if (!clears_color && !clears_depth && !clears_stencil) return;
        for (std::optional<bool>* part : {&clears_color, &clears_depth, &clears_stencil}) *part = part->value_or(false);
    });
}

Slot clear_slot(PassClear& target) {
    std::vector<Slot> forms = clear_color_forms(target);
    forms.insert(forms.begin(), {form::Flag{[&target](bool on) {
                     target.clears_color = target.clears_depth = target.clears_stencil = on;
                 }}});
    forms.push_back(slot::record("clear", target));
    return slot::either(std::move(forms));
}

}  // namespace tintype
