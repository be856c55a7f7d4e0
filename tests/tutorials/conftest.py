from functools import cache

import pytest
from support.course import copy_course
from support.notebooks import Kernel


@pytest.fixture(scope="module")
def kernel_named(tmp_path_factory):
    """The lessons share a kernel, which shows that each one clears what came before it."""
    started, folder = [], copy_course(tmp_path_factory.mktemp("student"))

    @cache
    def start(name):
        started.append(Kernel(folder, name))
        return started[-1]

    yield start
    for kernel in started:
        kernel.stop()
