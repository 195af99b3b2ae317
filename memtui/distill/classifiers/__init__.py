"""The trained models that read statements."""
