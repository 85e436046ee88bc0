#pragma once

#include "regress/goldens/judge.hpp"
#include "regress/results/results.hpp"
#include "regress/testing/save.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

// One image of a test. Its members are called only if they are needed.
struct TestedImage {
    const Goldens& goldens;
    Judgement& judgement;
    std::function<ComparedPair()> picture;  // For the report, if there is no golden.
    std::function<std::string()> file;      // The bytes of a new golden.
    bool is_plain_png = false;              // Whether a browser shows that file as it was compared.
    std::function<std::vector<std::string>()> causes{};
};

// Gathers what a test has found, and makes its verdict, its notes and its files of that.
class TestRecord {
public:
    TestRecord(const Job& job, const TestSettings& settings, const TestOptions& options)
        : job_(job), settings_(settings), options_(options) {}

    // Call these three before add(), because they keep an image from becoming a golden.
    void fail_with(const std::vector<std::string>& notes);  // For what is wrong whatever the golden holds, if anything.
    void expect_pixels(const Image8& image, Encoding encoding);
    void set_blank(bool is_blank);

    void add(const TestedImage& image);
    void add_without_image(const Goldens& goldens);  // The image has not been written.
    // For a verdict that does not come from goldens.
    void add_failure(std::vector<std::string> notes);
    ImageSaver saver(const Path& stem, ImageResult& result) {
        return {options_.results_folder, stem, result, outcome.files};
    }

    // A test that passes gets `success_key` among its details.
    Outcome finish(const std::string& success_key = {});

    Outcome outcome;
    TestDetails details{.is_drawn = true};

private:
    ImageResult result_for(const Goldens& goldens, const Golden* compared);
    void explain(const TestedImage& image);
    void save(const TestedImage& image, ImageResult& result, std::string file);
    Path stem_of(const Goldens& goldens) const;
    bool can_become_golden() const { return !has_fault_ && !is_blank_ && !is_absent_; }

    const Job& job_;
    const TestSettings& settings_;
    const TestOptions& options_;
    std::vector<UnmetPixel> unmet_pixels_;
    bool has_fault_ = false;
    bool is_blank_ = false;
    bool is_absent_ = false;
    bool any_missing_ = false;
    bool any_different_ = false;
    bool any_written_ = false;
    bool any_left_ = false;  // An image needs a new golden, and has not got one.
    bool is_acceptable_ = true;
    bool is_explained_ = false;
};

}  // namespace tintype
