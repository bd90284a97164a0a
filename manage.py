#!/usr/bin/env python
"""The same as the `cerebro` command."""

from cerebro.cli import main

if __name__ == "__main__":
    main()
