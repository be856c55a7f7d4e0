"""What the kernelspec runs."""

from alloy_kernel.model import start_solver

if __name__ == "__main__":
    start_solver()  # first, so that it starts up while IPython is imported

    from ipykernel.kernelapp import IPKernelApp

    from alloy_kernel.kernel.kernel import AlloyKernel

    IPKernelApp.launch_instance(kernel_class=AlloyKernel)
