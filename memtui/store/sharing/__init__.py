"""Tables for teams, and for the items that travel in packs."""
