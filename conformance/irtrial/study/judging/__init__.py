"""Running solutions, their mutants and attempts against the cases."""
