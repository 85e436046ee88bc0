import inspect
import re
from pathlib import Path

import pytest
from support.program import Tintype


@pytest.fixture
def tintype(tmp_path: Path) -> Tintype:
    return Tintype(tmp_path)


def pytest_itemcollected(item: pytest.Item) -> None:
    """Marks the tests that expect an error message, so that the sanitizers meet every one without a list to keep."""
    source = inspect.getsource(item.function) if isinstance(item, pytest.Function) else ""
    if re.search(r"\.error\(|refus(al|ed)|status=2", source):
        item.add_marker("bad_input")
