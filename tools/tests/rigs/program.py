"""The command under test."""

import os
from pathlib import Path

PROGRAM = os.environ.get("TABLETIDE", Path(__file__).parents[3] / "target/debug/tabletide")
