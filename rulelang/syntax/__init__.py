"""Text to tree."""

from rulelang.syntax.parser import parse

__all__ = ["parse"]
