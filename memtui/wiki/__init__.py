"""Documents as pages, with their sections and links."""
