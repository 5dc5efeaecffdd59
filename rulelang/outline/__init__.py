"""A game's rules told to someone who wants to change them: what there is, and what a variant changes."""
