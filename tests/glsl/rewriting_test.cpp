#include "glsl/flat_uniforms.hpp"
#include "glsl/pruning.hpp"
#include "glsl/tokens.hpp"

#include <doctest/doctest.h>

namespace tintype::glsl {
namespace {

Text text_from(std::string_view source) {
    Text text;
    text.append(source);
    return text;
}

std::string on_one_line(const Text& text) {
    const Tokens tokens(text.text());
    return tokens.joined(0, tokens.size());
}

TEST_CASE("pruning keeps what main or a global reaches, with every overload, on the same lines") {
    const Text whole = text_from("struct S { int a; };\nint f(int a) { return a; }\nfloat f(float a) { return a; }\n"
                                 "int g() { return f(1); }\nint h() {\nreturn g();\n}\nint i() { return 2; }\n"
                                 "int start = 1 + abs(i());\nvoid main() { g(); }");
    const Text pruned = without_unused_functions(whole);
    CHECK(on_one_line(pruned) == "struct S { int a; }; int f(int a) { return a; } float f(float a) { return a; } "
                                 "int g() { return f(1); } int i() { return 2; } int start = 1 + abs(i()); "
                                 "void main() { g(); }");
    CHECK(pruned.text().find("void main") == whole.text().find("void main"));
}

TEST_CASE("the smallest uniforms that are used become varyings, as far as there is room") {
    Text vertex = text_from("uniform vec3 eye; void main() { return; }");
    Text fragment =
        text_from("uniform mat4 big; uniform vec3 eye; uniform vec2 pair[1 + 1]; uniform float unused; "
                  "uniform bool flag; uniform sampler2D map; void main() { f(big, eye, pair, flag, map); }");
    pass_uniforms_as_varyings(vertex, fragment, 22);
    CHECK(on_one_line(vertex) == "uniform vec3 eye; void transform_vertex() { return; } flat out vec3 flat_eye; "
                                 "uniform vec2 pair[1 + 1]; flat out vec2 flat_pair[1 + 1]; "
                                 "void main() { transform_vertex(); flat_eye = eye; flat_pair = pair; }");
    CHECK(on_one_line(fragment) ==
          "uniform mat4 big; flat in vec3 flat_eye; flat in vec2 flat_pair[1 + 1]; uniform float unused; "
          "uniform bool flag; uniform sampler2D map; void main() { f(big, flat_eye, flat_pair, flag, map); }");
}

}  // namespace
}  // namespace tintype::glsl
