"""Turns ▶ memories ▶ scenarios ▶ persona. Each layer is made from the one below, and leads back down to turns."""
