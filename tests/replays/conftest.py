from bazaar_table import bazaar, run  # noqa: F401
