"""What the command line does: parsed arguments go in; text, files and an exit code come out.

Each subcommand is one file or folder: `batch/` (`exec`), `convert/`, `grade/`, `lab.py` and
`install.py`. They share `ipynb.py` and `dry_run.py`. Read `batch/execute.py` first.
"""
