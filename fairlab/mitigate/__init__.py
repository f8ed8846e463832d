"""Ways to reduce a bias. Those on data take a frame and return one, and those on prompts or answers wrap a model."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
