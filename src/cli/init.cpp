#include "base/text.hpp"
#include "cli/command.hpp"
#include "regress/goldens/orphans.hpp"
#include "scene/format/schema.hpp"

namespace tintype {
namespace {

constexpr const char* first_scene = R"({
  "$schema": "../scene.schema.json",
  "camera": {"position": [3, 2, 4], "target": [0, 0.4, 0], "fov": 30},
  "background": "#c8d2dc",
  "environment": {"color": "#c8d2dc", "intensity": 0.6},
  "lights": [{"type": "directional", "direction": [-1, -2, -0.5], "shadow": true}],
  "objects": [
    {"name": "floor", "mesh": {"type": "plane", "size": [4, 4]}, "material": {"color": 0.6}},
    {"name": "ball", "mesh": "sphere", "position": [0, 0.5, 0], "material": {"color": "#d9542b", "roughness": 0.3}}
  ],
  "effects": ["tonemap"]
}
)";

constexpr const char* ci_job = R"(name: images
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates curl git
      - uses: actions/checkout@v4
        with:
          submodules: true
      # Set the repository variable TINTYPE_URL to where you keep tintype's archive, or else
      # add its source as the submodule tools/tintype. Either is fetched or built only once.
      - id: cache
        uses: actions/cache/restore@v4
        with:
          path: .tintype
          key: tintype-${{ vars.TINTYPE_URL }}-${{ hashFiles('tools/tintype/**') }}
      - name: Install tintype
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.TINTYPE_URL }}
        run: |
          if [ -n "$URL" ]; then
            archive=$(mktemp) && curl -fsSL "$URL" -o "$archive"
          else
            archive=$(tools/tintype/scripts/package)
          fi
          mkdir .tintype && tar -xzf "$archive" -C .tintype --strip-components=1
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: .tintype
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: .tintype/bin/tintype test --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results
)";

// `input` is JSON.
std::string project_text(const std::string& input) {
    return R"({
  "$schema": "tintype.schema.json",
  // What `tintype test` runs.
  "inputs": [)" +
           input + R"(],
  // Settings by name, such as "shots/ui/*": {"tolerance": 2, "mask": "masks/clock.png"}.
  "tests": {}
}
)";
}

// `images` is the folder that another program writes its images to, if the project is to test those.
Status run_init(const Path& folder, const std::optional<Path>& images) {
    std::vector<std::pair<Path, std::string>> files;
    std::string input = R"("scenes")", job = ci_job;
    if (images) {
        if (images->empty() || is_within(absolute_normal(folder / *images), absolute_normal(folder / "golden")))
            throw bad_usage("--images takes the folder that your program writes to, which must lie outside golden");
        std::set<std::string> globs;
        for (const Path& name : list_files(folder / *images, is_image_file)) globs.insert('*' + extension_of(name));
        if (globs.empty()) globs = {"*.png"};
        input = R"({"folder": )" + to_compact_json(images->string()) + R"(, "match": )" +
                to_compact_json(json_array(globs)) + '}';
        const std::string test_step = "      - run: .tintype/bin/tintype test";
        job = replace_all(job, test_step, "      # Add the step that writes your images here.\n" + test_step);
    } else {
        files = {{folder / "scenes/first.json", first_scene},
                 {folder / "scene.schema.json", to_pretty_json(scene_schema())}};
    }
    files.insert(files.end(), {{folder / project_file_name, project_text(input)},
                               {folder / "tintype.schema.json", to_pretty_json(project_schema())},
                               {folder / ".github/workflows/images.yml", job}});
    for (const auto& [path, text] : files)
        if (name_is_taken(path)) throw bad_file(path, "it exists already; nothing was written");
    if (!name_is_taken(folder / ".gitignore")) files.emplace_back(folder / ".gitignore", "/test-results/\n");
    for (const auto& [path, text] : files) {
        write_file_atomically(path, text);
        write_standard_output("wrote " + path.lexically_normal().string() + '\n');
    }
    write_standard_output(
        images ? "Once your program has written its images, `tintype test -u` makes their goldens and `tintype test` "
                 "checks them.\n"
               : "In that folder, `tintype test -u` makes the first golden and `tintype test` checks it.\n");
    return Status::done;
}

}  // namespace

void declare_init(Command& command) {
    command.examples("  tintype init my-scenes\n"
                     "  tintype init --images shots");
    auto& images = command.keep<std::optional<Path>>();
    command.option("--images", "FOLDER", images, "Test the images that another program writes there, and no scenes");
    Path& folder = command.keep(Path("."));
    command.option("DIR", "", folder, "By default the working folder");
    command.run = [&] { return run_init(folder, images); };
}

}  // namespace tintype
