"""A live map of the sand, with matplotlib. Takes a daemon's URL, if that is not the usual one."""

import sys

import matplotlib.pyplot as plt
import tabletide

figure, axes = plt.subplots()
with tabletide.Client(*sys.argv[1:]) as client:
    while plt.fignum_exists(figure.number):
        client.poll()
        axes.clear()
        axes.set_title(" ".join(source["text"] for source in client.state.sources) or "Waiting for the daemon")
        if sand := client.state.heights:
            extent = (0, sand.size_mm[0], sand.size_mm[1], 0)
            axes.imshow(sand.mm, cmap="terrain", extent=extent)
            axes.contour(sand.mm, colors="black", linewidths=0.4, extent=extent, origin="image")
        for shape in client.state.shapes:
            axes.fill(*zip(*shape["outline"], strict=True), color="white", alpha=0.7)
        plt.pause(0.1)
