"""Reading, editing and writing YAML with its positions and comments."""
