"""Passes that no pipeline runs. They run where a case or a caller names them."""
