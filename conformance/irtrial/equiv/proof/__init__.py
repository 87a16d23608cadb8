"""Running two programs on unknown data, by the oracle's own rules over other domains."""
