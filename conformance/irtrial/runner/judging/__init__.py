"""From one case to its verdict."""
