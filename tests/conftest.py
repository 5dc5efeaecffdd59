"""What all the tests share. This file also puts `conformance.py` on the path."""

import pytest

pytest.register_assert_rewrite("conformance")
