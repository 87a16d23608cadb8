"""Reading TVMScript, which executes nothing."""
