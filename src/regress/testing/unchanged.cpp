#include "regress/testing/unchanged.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "image/mark.hpp"

#include <fmt/core.h>

namespace tintype {

std::string test_key(const ActiveJob& active, const TestOptions& options, const Provenance& platform) {
    const Json* settings = active.scene.json.find("test");
    return content_hash(fmt::format(
        "{}\n{}\n{}\n{}\n{}\n{}\n", job_key(active.scene, active.world), build_id(), platform.driver, platform.cpu,
        settings != nullptr ? to_compact_json(*settings) : "", options.tolerance.value_or(-1)));
}

std::string success_key(const std::string& test_key, const std::vector<std::string>& golden_hashes) {
    return content_hash(test_key + join(golden_hashes, " "));
}

std::optional<std::string> known_success(const Job& job, const TestOptions& options, const std::string& key) {
    // A scene that only checks numbers has no golden.
    if (const std::string passed = success_key(key, {}); options.passed_before.contains(passed)) return passed;
    std::vector<std::string> hashes;
    bool all_made_with_key = true;
    for (const OutputTarget& golden : goldens_of(job, options)) {
        const Path path = options.golden_folder / golden.path;
        if (!file_exists(path)) return std::nullopt;
        const std::string bytes = read_file(path, limits::asset_bytes);
        hashes.push_back(content_hash(bytes));
        const auto provenance = is_intact(bytes) ? Provenance::of_golden(bytes) : std::nullopt;
        all_made_with_key = all_made_with_key && provenance && provenance->key == key;
    }
    std::string passed = success_key(key, hashes);
    return all_made_with_key || options.passed_before.contains(passed) ? std::optional(std::move(passed))
                                                                       : std::nullopt;
}

}  // namespace tintype
