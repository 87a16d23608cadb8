format: 1
variant_of: atomic
summary: The same node as a subclass of the store, so that its hook goes on to the store hook.
