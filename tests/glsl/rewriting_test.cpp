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

}  // namespace
}  // namespace tintype::glsl
