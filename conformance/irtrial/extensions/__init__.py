"""What the harness knows of the extensions that ship with it."""

BUILT_IN: dict[str, str] = {name: f"irtrial.extensions.{name}:EXTENSION" for name in ("assume", "threads", "views")}
