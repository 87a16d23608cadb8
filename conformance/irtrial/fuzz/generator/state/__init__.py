"""What the generator knows while it builds a program."""
