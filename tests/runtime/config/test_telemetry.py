import os
import subprocess
import sys

import pytest

from benchmarks.harness import ROOT


@pytest.mark.parametrize(
    "way_in",
    [
        "import runtime",
        "from runtime import ChatRuntime",
        "import runtime.models.network",
        "import api.http.app",
    ],
)
def test_onnxruntime_keeps_no_telemetry(way_in, tmp_path):
    """Left on, it writes a device id and an event queue under the home folder as it is imported."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_")) and k != "CI"}
    program = f"{way_in}; import onnxruntime, os; assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    subprocess.run(
        [sys.executable, "-c", program], env=inherited | {"HOME": str(tmp_path)}, cwd=ROOT, check=True
    )
    assert not list(tmp_path.rglob("Microsoft"))
