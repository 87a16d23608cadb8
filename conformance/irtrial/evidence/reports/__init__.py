"""evidence.md, and the reports for reviewers."""
