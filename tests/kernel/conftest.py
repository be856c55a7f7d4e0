import pytest
from support.notebooks import Kernel


@pytest.fixture(scope="session")
def shared_kernel(tmp_path_factory):
    kernel = Kernel(tmp_path_factory.mktemp("kernel"))
    yield kernel
    kernel.stop()


@pytest.fixture
def kernel(shared_kernel):
    """A real Alloy kernel with an empty module, in a folder with no file."""
    shared_kernel.run("%reset")
    for path in shared_kernel.folder.glob("*.*"):
        path.unlink()
    return shared_kernel
