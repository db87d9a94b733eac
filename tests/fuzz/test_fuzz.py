import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on time and memory are Linux's")
def test_odd_inputs_raise_nothing_but_bad_input():
    """In a process of its own, because the caps cannot be lifted again."""
    command = [sys.executable, Path(__file__).with_name("fuzz.py"), "5000"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.stdout.endswith("5000 inputs, 0 faults\n"), run.stdout + run.stderr
