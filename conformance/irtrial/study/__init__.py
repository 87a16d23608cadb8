"""The usability study: what passes cost to write against each encoding, and which slips each lets through."""
