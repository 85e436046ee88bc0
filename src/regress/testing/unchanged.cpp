#include "regress/testing/unchanged.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/machine.hpp"
#include "regress/results/results.hpp"

#include <fmt/core.h>

namespace tintype {

std::string test_key(const std::string& source, const Json* block, const TestSettings& settings,
                     const TestOptions& options) {
    const std::string mask =
        settings.mask.empty() ? "" : content_hash(read_file(settings.mask.path, limits::asset_bytes));
    return content_hash(fmt::format("{}\n{}\n{}\n{}\n{}\n", source, build_id(),
                                    block != nullptr ? to_compact_json(*block) : "", mask,
                                    options.tolerance.value_or(-1)));
}

std::string success_key(const std::string& test_key, std::span<const Goldens> all) {
    std::string text = test_key;
    for (const Goldens& goldens : all) {
        for (const Golden& golden : goldens.answers) text += ' ' + content_hash(golden.bytes) + golden.strict_reason;
        text += '\n';
    }
    return content_hash(text);
}

std::optional<Outcome> known_success(const std::string& key, std::span<const Goldens> all, const TestOptions& options,
                                     const std::function<bool(const Golden&)>& is_proof) {
    if (!options.only_changed) return std::nullopt;
    const auto unchanged = [](const std::string& passed) {
        return Outcome{.verdict = Verdict::unchanged, .details = TestDetails{.success_key = passed}.to_json()};
    };
    // A scene that only checks numbers has no golden.
    if (const std::string passed = success_key(key, {}); options.passed_before.contains(passed))
        return unchanged(passed);
    const std::string passed = success_key(key, all);
    const auto is_proven = [&](const Goldens& goldens) { return std::ranges::any_of(goldens.answers, is_proof); };
    if (options.passed_before.contains(passed) || std::ranges::all_of(all, is_proven)) return unchanged(passed);
    return std::nullopt;
}

}  // namespace tintype
