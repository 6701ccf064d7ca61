"""Launches Hoshi, as the `hoshi` command does."""

from hoshi.cli import main

if __name__ == "__main__":
    main()
