"""What makes a program valid."""
