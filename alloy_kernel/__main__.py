"""`python -m alloy_kernel` is `alloy-kernel`."""

from alloy_kernel.cli import program

if __name__ == "__main__":
    program()
