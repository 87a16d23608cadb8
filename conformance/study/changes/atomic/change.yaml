format: 1
summary: A third kind of access, `AtomicAdd`, with a hook of its own that goes on to the shared hook.
optimisations: [simplify_accesses, remove_undef_stores]
