"""Questions about programs. Nothing here rewrites one."""
