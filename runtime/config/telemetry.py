"""Importing this switches off onnxruntime's telemetry.

onnxruntime reads the variable once, as it is imported. So `runtime` itself imports this module, and every way
to a model passes through here first.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
