"""What is known of integers: linear forms, their bounds, and the facts at each point."""
