"""Times tintype as a whole process, beside F3D, odiff and Cycles, and prints Markdown tables."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.harness import ROOT, Bench, BenchError
from benchmarks.sections import SECTIONS


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"by default all: {', '.join(SECTIONS)}")
    parser.add_argument(
        "--assets",
        type=Path,
        default=ROOT.parent / "shared",
        metavar="DIR",
        help="the folder with models/, environments/, fidelity/, products/ and sharp/; by default ../shared",
    )
    parser.add_argument("--binary", type=Path, metavar="FILE", help="by default build/tintype, which is built first")
    parser.add_argument("--beside", type=Path, metavar="FILE", help="another build, which `tracing` times too")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="each time is the median of N; by default 3")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; the sections are: {', '.join(SECTIONS)}")
    if arguments.runs < 1:
        parser.error("--runs takes 1 or more")
    if arguments.binary is None:
        subprocess.run([ROOT / "scripts/build"], check=True)
    binary = (arguments.binary or ROOT / "build/tintype").resolve()
    if not binary.is_file() or not os.access(binary, os.X_OK):
        parser.error(f"cannot run {binary}")

    status = 0
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tintype-bench-")))
        beside = arguments.beside and arguments.beside.resolve()
        bench = Bench(binary, arguments.assets.resolve(), arguments.runs, folder, cleanup, beside)
        print(bench.conditions(), flush=True)
        for name in arguments.sections or SECTIONS:
            try:
                print(f"\n{SECTIONS[name](bench)}", flush=True)
            except BenchError as error:
                print(f"{name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
