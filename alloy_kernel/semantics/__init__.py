"""Modules, names, types, overloading and warnings."""
