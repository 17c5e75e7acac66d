"""What every client must do alike."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from conftest import CLIENTS, run
from program import PROGRAM

HELPERS = json.loads((CLIENTS.parent / "tests/helpers.json").read_text())


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def area(ring):
    return cross(np.array(ring), np.roll(ring, -1, axis=0)).sum() / 2


def star(random, smallest, largest):
    """Whole numbers give corners at one height and edges in one line, which are the hard cases."""
    count = random.integers(8, 40)
    angles = (np.arange(count) + random.uniform(0, 0.5, count)) * 2 * np.pi / count
    points = random.uniform(smallest, largest, (count, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.round(points + 300).tolist()


@pytest.mark.parametrize("language", ["python", "javascript", "csharp"])
def test_convex_parts_are_convex_small_and_cover_the_rings_once(language, request):
    random = np.random.default_rng(1)
    cases = [[star(random, 100, 250), star(random, 50, 80)[::-1]] for _ in range(60)]
    cases += [[HELPERS["frame"]["outline"], *HELPERS["frame"]["holes"]], []]
    if language == "python":
        results = [request.getfixturevalue("tabletide").convex_parts(rings) for rings in cases]
    elif language == "csharp":
        results = json.loads(run(*request.getfixturevalue("csharp"), "CutIntoConvexParts", input=json.dumps(cases)))
    else:
        script = f"import('tabletide/geometry').then((it) => console.log(JSON.stringify({cases}.map(it.convexParts))))"
        results = json.loads(run("node", "-", input=script, cwd=request.getfixturevalue("node_project")))
    for rings, parts in zip(cases, results, strict=True):
        assert sum(map(area, parts)) == pytest.approx(sum(map(area, rings)), rel=1e-5)
        assert len(parts) <= sum(map(len, rings))
        for part in parts:
            edges = np.roll(part, -1, axis=0) - part
            assert 3 <= len(part) <= 8 and area(part) > 0 and cross(edges, np.roll(edges, -1, axis=0)).min() > -0.05


@pytest.mark.parametrize("language", ["rust", "python", "javascript", "csharp"])
def test_it_reaches_a_daemon_behind_tls_but_only_with_a_certificate_that_is_trusted(
    language, daemon, tls_proxy, request
):
    url, authority = tls_proxy(daemon("serve", "simulator")[1])
    folder = None
    if language == "rust":
        command, success = [PROGRAM, "watch", "--seconds", "3", "--connect", url], '"heights"'
    elif language == "python":
        folder = request.getfixturevalue("site")
        command, success = (
            [sys.executable, "-c", f"import tabletide; print(tabletide.Client('{url}').wait()[0])"],
            "hello",
        )
    elif language == "csharp":
        command, success = [*request.getfixturevalue("csharp"), "Connect", url, ""], "connected"
    else:
        folder = request.getfixturevalue("node_project")
        script = f"""const end = (it) => console.log(it) || process.exit();
            import('tabletide').then(({{ Client }}) => new Client('{url}', {{ onMessage: end, onLost: end }}))"""
        command, success = ["node", "-e", script], "hello"
    trusting = {"SSL_CERT_FILE": str(authority), "NODE_EXTRA_CA_CERTS": str(authority)}
    assert success in run(*command, cwd=folder, env=os.environ | trusting)
    refused = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=90)
    assert success not in refused.stdout and "certificate" in refused.stdout + refused.stderr
