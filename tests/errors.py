"""An assertion on the code of an `InputError`."""

import pytest

from satzbau import InputError


def expect_error(code):
    return pytest.raises(InputError, check=lambda error: error.code == code)
