#include "glsl/preprocess.hpp"
#include "glsl/tokens.hpp"

#include <doctest/doctest.h>

namespace tintype::glsl {
namespace {

Text preprocessed(const std::string& source, const std::string& version = "450") {
    Text text;
    text.append_file(FileData::of("a.glsl", source), [](const std::string&, const FileData&) { return std::nullopt; });
    return preprocess(std::move(text), version);
}

std::string expansion(const std::string& source, const std::string& version = "450") {
    const Text text = preprocessed(source, version);
    const Tokens tokens(text.text());
    std::string words;
    for (std::size_t i = 0; i < tokens.size(); ++i) words.append(i > 0 ? " " : "").append(tokens[i]);
    return words;
}

TEST_CASE("macros expand by the rules of C++") {
    CHECK(expansion("#define a b a\n#define b a\na") == "a a");
    CHECK(expansion("#define f(x) x + f(x)\nf(f(1))") == "1 + f ( 1 ) + f ( 1 + f ( 1 ) )");
    CHECK(expansion("#define f(x) g\n#define g(y) y y\nf(1)((2, 3))") == "( 2 , 3 ) ( 2 , 3 )");
    CHECK(expansion("#define n 1\n#define raw(x) v##x\n#define via(x) raw(x)\nraw(n) via(n) raw()") == "vn v1 v");
    CHECK(expansion("#define f (x)\n#define minus -\nf minus-1") == "( x ) - - 1");
    CHECK(expansion("#define a 1\na\n#undef a\na") == "1 a");
}

TEST_CASE("conditionals choose one branch") {
    CHECK(expansion("#if 1 + 2 * 3 == 7 && !defined(X)\na\n#elif 1 / 0\nb\n#else\nc\n#endif") == "a");
    CHECK(expansion("#if 0\n#if nonsense(\n#bad\n#endif\n#elif __VERSION__ > 400\nb\n#endif") == "b");
    CHECK(expansion("#ifdef GL_ES\na\n#else\nb\n#endif", "300 es") == "a");
}

TEST_CASE("every line keeps its number") {
    const Text text = preprocessed("#define f(x) \\\n  x\nf(\n1)\n/* a\nb */ last __LINE__");
    CHECK(text.text() == "\n\n1\n\n\n     last 6\n");
}

TEST_CASE("a macro that grows without end is refused") {
    std::string source = "#define m0 x x\n";
    for (int i = 1; i < 40; ++i)
        source += "#define m" + std::to_string(i) + " m" + std::to_string(i - 1) + " m" + std::to_string(i - 1) + '\n';
    CHECK_THROWS_AS(preprocessed(source + "m39"), Failure);
}

}  // namespace
}  // namespace tintype::glsl
