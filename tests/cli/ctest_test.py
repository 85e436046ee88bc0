"""The CMake function that registers a folder of scenes with CTest."""

import re
import subprocess
from typing import Any

from support.batches import card
from support.program import PROGRAM, ROOT, Tintype


def test_each_scene_becomes_a_ctest_test(tintype: Tintype) -> None:
    def call(*command: Any) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=tintype.folder, capture_output=True, text=True, timeout=300)

    def verdicts() -> dict[str, str]:
        assert call("cmake", "--build", "build").returncode == 0
        return dict(re.findall(r"Test +#\d+: (.*?) \.+\W*(\w+)", call("ctest", "--test-dir", "build").stdout))

    for name in ["a", "sub/b c.v2", "_base", "sub/_parts/d"]:
        tintype.write(f"my views/{name}.json", card(variants={"v": {}}))
    tintype.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.20)
project(game NONE)
enable_testing()
include("{ROOT}/src/cli/TintypeTests.cmake")
tintype_add_tests("my views" GOLDEN pictures PREFIX look/ OPTIONS --size 8x8)
""",
    )
    configured = call("cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DTINTYPE_EXECUTABLE={PROGRAM}")
    assert configured.returncode == 0, configured.stderr
    tintype.run("test", "my views", "--root", "my views", "--golden", "pictures", "--size", "8x8", "-u")
    assert verdicts() == {"look/a": "Passed", "look/sub/b c.v2": "Passed"}

    tintype.write("my views/a.json", card(variants={"v": {"/background": 1}}))
    tintype.write("my views/new.json", card())
    assert verdicts() == {"look/a": "Failed", "look/new": "Failed", "look/sub/b c.v2": "Passed"}
    tintype.run("accept", "a@v", "--golden", "pictures", "--from", "build/tintype-results/look/a")
    assert verdicts()["look/a"] == "Passed"
