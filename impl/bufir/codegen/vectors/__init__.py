"""Vector code. The C compiler's own vectorizers are off, since they have changed what programs compute."""
