from pathlib import Path

import pytest
from support.program import Tintype


@pytest.fixture
def tintype(tmp_path: Path) -> Tintype:
    return Tintype(tmp_path)
