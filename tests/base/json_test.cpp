#include "base/json.hpp"

#include <doctest/doctest.h>

namespace tintype {
namespace {

std::string parse_failure(std::string text) {
    try {
        parse_json({.name = "a.json", .text = std::move(text)});
    } catch (const Failure& failure) {
        return failure.what();
    }
    return {};
}

TEST_CASE("values know their line and column, past a BOM, comments, CRLF and wide characters") {
    const Json json =
        parse_json({.name = "a.json", .text = "\xEF\xBB\xBF{ // \"x\"\r\n /* ] */ \"é\\\"\": [1e3,\r\n  true]}"});
    const Json& list = *json.find("é\"");
    CHECK(list.origin().of_key().line == 2);
    CHECK(list.origin().of_key().column == 10);
    CHECK(list.origin().of_value().column == 17);
    CHECK(list.array()->at(1).origin().of_value().line == 3);
    CHECK(list.array()->at(1).origin().of_value().column == 3);
}

TEST_CASE("syntax errors name their place and cause") {
    CHECK(parse_failure("{\"a\": 1,\n}").starts_with("a.json:1:8: error: trailing comma"));
    CHECK(parse_failure("{\"a\": 1\n \"b\": 2}").find("comma or a colon missing") != std::string::npos);
    CHECK(parse_failure("{\"a\": [1, ").find("ends too soon") != std::string::npos);
    CHECK(parse_failure("{\"a\": 1e999}").starts_with("a.json:1:7: error:"));
    CHECK(parse_failure(std::string(100000, '[')).find("nested deeper") != std::string::npos);
}

TEST_CASE("a repeated key is reported with its pointer") {
    Diagnostics repeated;
    const Json json =
        parse_json(std::make_shared<const Source>(Source{.text = R"({"a": [{"b": 1, "c": 2, "b": 3}]})"}), repeated);
    REQUIRE(repeated.size() == 1);
    CHECK(repeated[0].pointer == "/a/0/b");
    CHECK(to_compact_json(json) == R"({"a":[{"b":3,"c":2}]})");
}

TEST_CASE("any bytes are written as valid JSON") {
    CHECK(to_compact_json(Json::Array{"\xFF\"\n", 1.0 / 0.0}) == "[\"\xEF\xBF\xBD\\\"\\n\",null]");
}

}  // namespace
}  // namespace tintype
