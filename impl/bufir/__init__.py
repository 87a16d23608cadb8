"""A small tensor compiler whose IR can spell memory accesses in more than one way."""
