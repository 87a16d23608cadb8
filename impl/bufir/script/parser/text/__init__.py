"""What a text holds, before any kernel in it is read."""
