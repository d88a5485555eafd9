"""`python -m factorbook`."""

from factorbook.cli import main

if __name__ == "__main__":  # the server's processes import this too
    main()
