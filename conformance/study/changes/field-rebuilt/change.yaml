format: 1
variant_of: field
summary: The same field, where a pass rebuilds a node from the fields that it knows, as 16 places in TVM did.
