"""The callbacks of a TouchDesigner Script TOP that shows the sand. Each colour is the height in millimetres."""

from typing import Any

import numpy as np
import tabletide

client = tabletide.Client()


def onCook(scriptOp: Any) -> None:
    client.poll()
    if sand := client.state.heights:
        pixels = np.ones((*sand.mm.shape, 4), np.float32)
        # TouchDesigner's rows run upward.
        pixels[..., :3] = sand.mm[::-1, :, None]
        scriptOp.copyNumpyArray(pixels)


def onGetCookLevel(scriptOp: Any) -> Any:
    return CookLevel.ALWAYS  # type: ignore[name-defined]  # noqa: F821
