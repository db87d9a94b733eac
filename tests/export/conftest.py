from pathlib import Path

import pytest

from khata.export import manifest


@pytest.fixture
def manifest_file():
    """Format version 1, with a KV cache in MiB and a softmax on each of three papers. It must never be rewritten."""
    return Path(__file__).parent / "manifest-v1.json"


@pytest.fixture
def exam(manifest_file):
    return manifest.read(manifest_file.read_bytes())
