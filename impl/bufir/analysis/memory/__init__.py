"""What accesses reach: aliases, effects, footprints and dependence."""
