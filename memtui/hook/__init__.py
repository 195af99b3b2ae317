"""What an agent's hook runs, from its entry point on. Import heavy modules only on the path that needs them."""
