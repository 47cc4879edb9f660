"""Incremental learning in MATLAB's manner, as Python objects and as simulation blocks."""

import lazy_loader

# The public names are in __init__.pyi. None is loaded until it is used, so that a command starts quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
