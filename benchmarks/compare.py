"""Times the engine beside its peers on the simulator's frames, and measures steadiness, growth and memory."""

import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from peers import Image, OpenCvGlass, OpenCvSand, RealSenseFilters

ROOT = Path(__file__).parent.parent
TABLETIDE = ROOT / "target/release/tabletide"
ROUNDS = 7


def simulate(folder: Path, table: str, width: int, height: int) -> tuple[Path, list[Image]]:
    recording = folder / f"{table}-{width}"
    size = ["--image-px", str(width), str(height)]
    subprocess.run([ROOT / "target/release/examples/frames", table, recording, *size], check=True)
    return recording, [
        np.asarray(cv2.imread(str(file), cv2.IMREAD_UNCHANGED)) for file in sorted(recording.glob("*/*.png"))
    ]


def tabletide(command: str, recording: Path, *more: str | Path) -> bytes:
    return subprocess.check_output([TABLETIDE, command, recording, "--config", recording / "table.toml", *more])


def engine_ms(recording: Path) -> list[float]:
    """The median frame, the 99th percentile, and one plain pass over a frame's bytes."""
    report = json.loads(tabletide("bench", recording, "--json"))
    return [report[key] for key in ("median_ms", "p99_ms", "pass_ms")]


def peer_ms(peer: Callable[[Any], Any], frames: Iterable[Any]) -> float:
    def timed(frame: Any) -> float:
        start = time.perf_counter()
        peer(frame)
        return time.perf_counter() - start

    return 1000 * float(np.median([timed(frame) for frame in frames]))


def compare(job: str, recording: Path, peers: dict[str, Callable[[], float]]) -> None:
    """Times the engine and its peers in turn, so that a busy machine slows all alike."""
    rounds = [[*engine_ms(recording), *(peer() for peer in peers.values())] for _ in range(ROUNDS)]
    ours, slowest, plain_pass, *others = np.array(rounds).T
    print(f"{job}: {np.median(ours):.2f} ms; a plain pass {np.median(plain_pass):.3f} ms")
    print(f"  the 99th percentile takes {np.median(slowest / ours):.1f} times as long")
    for name, theirs in zip(peers, others, strict=True):
        print(f"  {name} takes {np.median(theirs):.2f} ms, which is {np.median(theirs / ours):.1f} times as long")


def compare_on_sand(recording: Path, frames: list[Image]) -> None:
    vendor = RealSenseFilters(recording, frames[0])
    peers = {
        "OpenCV": lambda: peer_ms(OpenCvSand(recording, frames[0]), frames),
        "librealsense": lambda: peer_ms(vendor, map(vendor.capture, frames)),
    }
    compare(recording.name, recording, peers)


def steadiness(recording: Path, frames: list[Image]) -> None:
    """Measures how much still sand flickers over the last second, in the table's top quarter, where no hand goes."""
    tabletide("export", recording, "--out", recording / "out")
    opencv = OpenCvSand(recording, frames[0])
    plain = OpenCvSand(recording, frames[0])
    vendor = RealSenseFilters(recording, frames[0])
    for name, maps in {
        "Tabletide": [np.load(file) for file in sorted(recording.glob("out/heights/*.npy"))],
        "OpenCV": [opencv(frame) for frame in frames],
        "librealsense": [plain.sample(np.asarray(vendor(vendor.capture(frame)).get_data()))[0] for frame in frames],
    }.items():
        changes = np.diff(np.array(maps[-30:])[:, 10:75, 10:-10], axis=0)
        print(f"still sand: {name} changes by {np.abs(changes).mean():.3f} mm a frame")


def time_in_noise(recording: Path, frames: list[Image]) -> None:
    """Times the worst case, in which every pixel is random after a few real frames."""
    noisy = recording.with_name(f"noise-{recording.name}")
    random = np.random.default_rng(1)
    shutil.copytree(recording, noisy, ignore=shutil.ignore_patterns("out"))
    lowest, highest = (0, 256) if frames[0].dtype == np.uint8 else (500, 1500)
    for file in sorted(noisy.glob("*/*.png"))[10:]:
        cv2.imwrite(str(file), random.integers(lowest, highest, frames[0].shape, frames[0].dtype))
    report = json.loads(tabletide("bench", noisy, "--json"))
    print(f"{noisy.name}: {report['median_ms']:.2f} ms, {report['median_ms'] * 1e6 / frames[0].size:.1f} ns a pixel")
    shutil.rmtree(noisy)


def memory(recording: Path) -> None:
    serve: list[str | Path] = [TABLETIDE, "serve", "--config", recording / "table.toml", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as daemon:
        url = next(iter(daemon.stdout or [])).strip()
        subprocess.run(
            [TABLETIDE, "watch", "--connect", url, "--seconds", "20"], stdout=subprocess.DEVNULL, check=False
        )
        peak_kb = int(Path(f"/proc/{daemon.pid}/status").read_text().split("VmHWM:")[1].split()[0])
        daemon.terminate()
    print(f"the daemon on {recording.name}, with one client: {peak_kb / 1000:.0f} MB at most")


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--bin", "tabletide", "--example", "frames"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        sand = [simulate(Path(name), "sandbox", *size) for size in ((848, 480), (1280, 720), (424, 240))]
        glass = [simulate(Path(name), "glass", *size) for size in ((1024, 768), (2048, 1536), (512, 384))]
        for scene in sand[:2]:
            compare_on_sand(*scene)
        recording, frames = glass[0]
        compare(recording.name, recording, {"OpenCV": lambda: peer_ms(OpenCvGlass(frames[0]), frames)})
        steadiness(*sand[0])
        for scene in sand + glass:
            time_in_noise(*scene)
        memory(sand[0][0])


if __name__ == "__main__":
    main()
