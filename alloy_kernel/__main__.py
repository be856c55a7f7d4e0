"""`python -m alloy_kernel` is `alloy-kernel`."""

from alloy_kernel.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
