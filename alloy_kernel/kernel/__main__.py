"""What the kernelspec runs."""

import sys

from alloy_kernel.model import start_solver

if __name__ == "__main__":
    start_solver()  # first, so that it starts up while IPython is imported
    # ipykernel loads its Python debugger if it can, which is a third of the time to start.
    sys.modules["debugpy"] = None  # type: ignore[assignment]

    from ipykernel.kernelapp import IPKernelApp

    from alloy_kernel.kernel.kernel import AlloyKernel

    IPKernelApp.launch_instance(kernel_class=AlloyKernel)
