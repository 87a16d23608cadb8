import sys

from irtrial.cli import main

sys.exit(main())
