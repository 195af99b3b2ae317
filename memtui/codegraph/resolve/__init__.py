"""The facts of many files become edges between symbols."""
