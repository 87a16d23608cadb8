baseline: flat
