"""Agents' own instruction and memory files: auditing them, editing them, and taking what they say into memtui."""
