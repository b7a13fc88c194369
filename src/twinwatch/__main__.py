import sys

from twinwatch.cli import main

if __name__ == "__main__":
    sys.exit(main())
