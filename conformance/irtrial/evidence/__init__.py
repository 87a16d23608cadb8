"""RFCs: proposals whose claims are checks that run, and the reports that reviewers read."""
