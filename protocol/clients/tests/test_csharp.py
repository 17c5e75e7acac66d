"""The C# client, against the golden bytes and a real daemon. The checks are in csharp/Tests~."""

import json
import signal
import subprocess
from urllib.parse import urlsplit

import numpy as np
import pytest
from conftest import GOLDEN_FOLDER, ROOT, TOKEN, run
from program import PROGRAM

RECORDING = ROOT / "recordings/digging.mcap"


@pytest.mark.parametrize(
    "method",
    [
        "GoldenBytesSayWhatTheirJsonSays",
        "DamagedBytesAreRefusedAndBreakNothing",
        "TheHelpersGiveWhatThoseOfTheOtherClientsGive",
    ],
)
def test_without_a_daemon(csharp, method):
    run(*csharp, method, GOLDEN_FOLDER)


def test_it_holds_the_heights_that_export_writes_even_if_they_come_in_parts(csharp, daemon, tmp_path):
    (tmp_path / "fine.toml").write_text("[table]\nsize_mm = [1000, 750]\ngrid = [600, 450]")
    recording = [RECORDING, "--config", tmp_path / "fine.toml"]
    run(PROGRAM, "export", *recording, "--out", tmp_path / "out", "--frame", "last")
    cells = json.loads(run(*csharp, "FollowToTheEnd", daemon("replay", *recording, "--lockstep")[1]))
    assert np.allclose(np.reshape(cells, (450, 600)) / 10, np.load(next(tmp_path.glob("out/heights/*.npy"))), atol=1e-4)


@pytest.mark.parametrize("end", [signal.SIGKILL, signal.SIGSTOP])
def test_it_cancels_its_touches_keeps_the_sand_and_comes_back(csharp, daemon, end):
    process, url = daemon("serve", "simulator")
    with subprocess.Popen([*csharp, "OutliveTheDaemon", url], stdout=subprocess.PIPE, text=True) as client:
        assert client.stdout.readline() == "touching\n"
        process.send_signal(end)
        assert client.stdout.readline() == "lost\n"
        process.kill()
        process.wait()
        daemon("serve", "simulator", listen=urlsplit(url).netloc)
        assert client.wait() == 0


def test_a_token_lets_it_in(csharp, daemon, locked):
    url = daemon("serve", "simulator", "--config", locked)[1]
    assert run(*csharp, "Connect", url, TOKEN) == "connected\n" and "401" in run(*csharp, "Connect", url, "wrong")


def test_a_steady_frame_makes_no_garbage(csharp, daemon):
    run(*csharp, "ASteadyFrameMakesNoGarbageOnAnyThread", daemon("replay", RECORDING, "--loop")[1])
