"""Tree to tree: a game's definitions with its variants merged in by name."""

from rulelang.variants.draft import Draft, Edit, Layer
from rulelang.variants.merge import apply_variant, start_draft

__all__ = ["Draft", "Edit", "Layer", "apply_variant", "start_draft"]
