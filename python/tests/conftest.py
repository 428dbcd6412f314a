import gc
import os
import signal

import ferry
import pytest

# Hypothesis would otherwise leave a folder in the project's root.
os.environ.setdefault("HYPOTHESIS_STORAGE_DIRECTORY", "build/hypothesis")
ferry.configure(device="cpu", cache=False)


@pytest.fixture(scope="session")
def pocl():
    try:
        return ferry.Device("pocl")
    except ferry.DeviceError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session", params=["cpu", "pocl"])
def device(request):
    return ferry.Device("cpu") if request.param == "cpu" else request.getfixturevalue("pocl")


@pytest.fixture
def ctrl_c_raises():
    """A background job starts with SIGINT ignored, and Python then installs no handler."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def no_garbage():
    """What earlier tests left in cycles would otherwise be freed between two counts of bytes."""
    gc.collect()
