"""What `alloy-kernel exec` does: plan a file's commands, solve them, and report."""
