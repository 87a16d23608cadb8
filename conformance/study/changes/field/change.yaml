format: 1
summary: Accesses gain a field, `guard`, which masks them as a predicate does.
optimisations: [simplify_accesses, remove_undef_stores]
