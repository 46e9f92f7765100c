"""Starts the ccc command. It lies within a package, where a wheel's repair can point it at the bundled libraries."""

import os
import sys


def main() -> None:
    os.execv(os.path.join(os.path.dirname(__file__), "ccc"), sys.argv)
