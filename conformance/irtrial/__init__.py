"""A harness that settles tensor IR design reviews with evidence."""
