"""Installs the speech recogniser for Orbit's profanity police into a folder, as a Python environment and a model."""

import argparse
import os
import subprocess
import venv
from pathlib import Path

PACKAGES = ["huggingface_hub==2.8.0", "onnx==1.24.0", "onnxruntime==1.32.0", "safetensors==0.8.0"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--model", help="a folder with the files of openai/whisper-base.en, in place of a download")
given = parser.parse_args()

venv.create(given.folder, with_pip=True)
python = given.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
convert = [Path(__file__).with_name("convert.py"), given.folder / "model", *filter(None, [given.model])]
for arguments in ["-m", "pip", "install", "--quiet", "--no-compile", *PACKAGES], convert:
    if subprocess.call([python, *arguments]):
        parser.exit(1, "error: the recogniser is not installed, for the reason above\n")
print(f"The recogniser is in {given.folder.resolve()}")
