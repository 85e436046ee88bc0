#pragma once

#include "regress/testing/test_record.hpp"

namespace tintype {

// The test of an image file.
class ImageTest {
public:
    // Reads the job's input. `goldens` have been read. Throws bad input.
    ImageTest(const Job& job, const TestSettings& settings, const Goldens& goldens, const TestOptions& options,
              Inputs& inputs);

    Outcome run();

    JudgeOptions judging;  // It may be changed before run().
    Judgement judgement;   // After it.

private:
    const ComparedPair& picture();

    const Job& job_;
    const TestSettings& settings_;
    const Goldens& goldens_;
    const TestOptions& options_;
    const FileData& data_;
    EncodedImage file_;
    ComparedPair picture_;
    bool has_one_picture_ = true;
};

// The outcome for an image that has goldens, but has not been written.
Outcome absent_image(const Job& job, const TestSettings& settings, const Goldens& goldens, const TestOptions& options,
                     std::string note);

}  // namespace tintype
