"""What a change does to programs that exist: what it breaks, which passes it upsets, and what it costs."""
