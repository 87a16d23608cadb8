"""The processes that cases are judged on."""
