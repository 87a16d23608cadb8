"""What the harness knows of the extensions that ship with it."""
