"""The growing module and what each magic means. Knows no IPython."""
