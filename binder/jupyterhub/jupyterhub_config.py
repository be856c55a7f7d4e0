"""JupyterHub for a class on one Linux machine. docs/teaching.md says how to set it up."""

import sys
from pathlib import Path

c = get_config()  # noqa: F821 - JupyterHub provides it

# Logins carry passwords, so only this machine may connect, until you add HTTPS.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

# A notebook can run any program, so each student has a Unix account of their own.
c.JupyterHub.authenticator_class = "pam"
c.JupyterHub.spawner_class = "localprocess"
c.PAMAuthenticator.allowed_groups = {"alloy-students"}
c.Authenticator.allow_all = False
c.Authenticator.allow_existing_users = False

c.Spawner.cmd = [sys.executable, "-P", str(Path(__file__).resolve().with_name("student.py"))]
c.Spawner.default_url = "/lab/tree/index.ipynb"
c.Spawner.args = [
    # Over TCP, any account on the machine could listen to a kernel's outputs.
    "--KernelManager.transport=ipc",
    # A lesson left open would keep its kernel's memory all day. Run All brings its model back.
    "--MappingKernelManager.cull_idle_timeout=1800",
    "--MappingKernelManager.cull_interval=60",
    "--MappingKernelManager.cull_connected=True",
]

# A whole class logs in at the same moment.
c.Spawner.start_timeout = 300
c.Spawner.http_timeout = 300
