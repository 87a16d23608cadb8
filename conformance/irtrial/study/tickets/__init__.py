"""The trial of T1: authors change an existing pass, and their first attempts are compared between two arms."""
