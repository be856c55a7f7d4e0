"""Starts a student's server on their own copy of the tutorials.

The copy is made here, as the student: the hub runs as root, and must not write in their folders.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyterhub.singleuser import main

from alloy_kernel.commands.lab import copy_tutorials

folder = Path.home() / "alloy-tutorials"
copy_tutorials(folder)
os.chdir(folder)
# The kernels' sockets go here. The usual place can be too long for a socket's path.
with TemporaryDirectory() as runtime:
    os.environ["JUPYTER_RUNTIME_DIR"] = runtime
    main()
