"""Tables for the Wiki."""
