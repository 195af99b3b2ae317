"""Tables for the CodeGraph."""
