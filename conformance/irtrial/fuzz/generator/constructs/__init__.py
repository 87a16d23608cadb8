"""Single statements and expressions that are defined wherever they stand."""
