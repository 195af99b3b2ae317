"""Giving memory to other people, and reviewing what they sent."""
