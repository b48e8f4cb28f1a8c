"""The Python code with which mutjury makes cosmic-ray list and try mutants."""
