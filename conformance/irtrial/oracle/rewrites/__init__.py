"""Programs that are made from the text of another, and are quicker to run in its place."""
