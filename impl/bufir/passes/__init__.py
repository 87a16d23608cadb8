"""Passes. Each is written once for all encodings, in the module that bears its name."""

from bufir.passes.lowering.lower_extensions import lower_nodes
from bufir.passes.manager import PASSES, Pass, Step, function_pass, run_passes, trace_passes

__all__ = ["PASSES", "Pass", "Step", "function_pass", "lower_nodes", "run_passes", "trace_passes"]
