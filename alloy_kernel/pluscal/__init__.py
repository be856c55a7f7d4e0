"""PlusCal text to Alloy text, with a source map."""
