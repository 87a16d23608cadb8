"""The IR as it is today, as a proposal has it and as an alternative has it: loading each, and what it changes."""
