"""Runs the named parts of the benchmark, or all of them. Run it with scripts/bench."""

import json
import os
import sys
import tempfile
from pathlib import Path

import accepting
import building
import championship
import formulas
import inferring
import rejecting
import serving
import squeezing
import starting
import typed
from timing import JUDGE, REPOSITORY, run

PARTS = accepting.PARTS | rejecting.PARTS | championship.PARTS | serving.PARTS | starting.PARTS
PARTS |= squeezing.PARTS | inferring.PARTS | building.PARTS | typed.PARTS | formulas.PARTS


def main() -> None:
    # Both sides get the real toolchains, with no version manager or extra certificates in the way.
    findings = json.loads(run([JUDGE, "doctor", "--format", "json"], REPOSITORY))
    toolchains = [toolchain for toolchain in findings["toolchains"] if toolchain["version"]]
    folders = [str(Path(toolchain["path"]).parent) for toolchain in toolchains]
    folders.sort(key=lambda folder: folder == "/usr/bin")
    os.environ["PATH"] = os.pathsep.join([*folders, os.environ["PATH"]])
    os.environ.pop("NODE_EXTRA_CA_CERTS", None)
    versions = "; ".join(toolchain["version"] for toolchain in toolchains)
    print(f"{os.cpu_count()} cores; {versions}")
    with tempfile.TemporaryDirectory() as parent:
        for name in sys.argv[3:] or PARTS:
            PARTS[name](Path(parent))


main()
