"""The process of the `irtrial` command."""

import atexit
import os
import sys
from contextlib import suppress

from irtrial import cli


def main() -> int:
    status = None

    def leave() -> None:
        """Taking the interpreter apart is a twentieth of a short run, whose workers hold all that it has opened."""
        with suppress(OSError):
            if status is not None:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    if sys.argv[1:2] == ["run"]:
        atexit.register(leave)  # first, so that it comes last
    status = cli.main()
    return status


if __name__ == "__main__":
    sys.exit(main())
