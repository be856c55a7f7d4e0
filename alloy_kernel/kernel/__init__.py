"""The Jupyter kernel: protocol messages come in, and outputs and replies go out.

Read `kernel.py` first. It hands each cell to the `ShellSession` of `alloy_kernel/magics.py`.
"""
