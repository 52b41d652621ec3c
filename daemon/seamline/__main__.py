import sys

from seamline.cli.main import main

sys.exit(main())
