"""Merged tree to typed program. Every name and type is checked, and all independent errors are told at once."""

from rulelang.check.program import check, check_leniently

__all__ = ["check", "check_leniently"]
