"""Fixtures: a real daemon, and both clients, packaged and installed away from their sources."""

import asyncio
import contextlib
import shlex
import shutil
import ssl
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from program import PROGRAM

CLIENTS = Path(__file__).parents[1]
ROOT = CLIENTS.parents[1]
GOLDEN_FOLDER = ROOT / "protocol/tests/golden"
GLASS = ROOT / "tools/tests/samples/glass"
TOKEN = "a-long-enough-(token)/for=a-test"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=180, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("python")
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", "--wheel-dir", folder, CLIENTS / "python")
    run(*pip, "install", "--no-deps", "--target", folder / "site", *folder.glob("*.whl"))
    sys.path.insert(0, str(folder / "site"))
    assert (folder / "site/tabletide/py.typed").exists()
    return folder / "site"


@pytest.fixture(scope="session")
def tabletide(site):
    return __import__("tabletide")


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("node")
    (folder / "package.json").write_text('{"type": "module"}')
    manual = (ROOT / "docs/clients.md").read_text()
    install = next(line for line in manual.splitlines() if line.startswith("npm install"))
    # A project runs a plain `npm install` next, and that must not break the package.
    for command in (install.replace("path/to/tabletide", shlex.quote(str(ROOT))), "npm install"):
        run("sh", "-c", f"{command} --no-audit", cwd=folder)
    shutil.copy(CLIENTS / "tests/client.test.js", folder)
    return folder


@pytest.fixture(scope="session")
def csharp(tmp_path_factory):
    """The command that runs a method of the C# tests."""
    folder = tmp_path_factory.mktemp("dotnet")
    run(
        "dotnet",
        "build",
        "--disable-build-servers",
        "-c",
        "Release",
        "--artifacts-path",
        folder,
        CLIENTS / "csharp/Tests~",
    )
    return ["dotnet", folder / "bin/Tests/release/Tests.dll"]


@pytest.fixture
def tls_proxy(tmp_path):
    """A function that puts TLS in front of a URL, and returns the new URL and the certificate that it needs trusted."""
    authority, key, certificate = (tmp_path / name for name in ("authority.pem", "key.pem", "certificate.pem"))
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1"]
    run(*make, "-subj", "/CN=Test", "-keyout", tmp_path / "authority.key", "-out", authority)
    signed = ["-CA", authority, "-CAkey", tmp_path / "authority.key", "-addext", "basicConstraints=CA:false"]
    run(
        *make,
        *signed,
        "-subj",
        "/CN=Table",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        key,
        "-out",
        certificate,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    async def copy(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                writer.write(data)
                await writer.drain()

    def start(url):
        async def relay(reader, writer):
            inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
            await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))

        server = asyncio.run_coroutine_threadsafe(
            asyncio.start_server(relay, "127.0.0.1", 0, ssl=context), loop
        ).result()
        return f"wss://127.0.0.1:{server.sockets[0].getsockname()[1]}", authority

    return start


@pytest.fixture
def daemon():
    """A function that starts a daemon, and returns its process and its URL."""
    processes = []

    def start(*words, listen="127.0.0.1:0"):
        processes.append(subprocess.Popen([PROGRAM, *words, "--listen", listen], stdout=subprocess.PIPE, text=True))
        return processes[-1], processes[-1].stdout.readline().strip()

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def locked(tmp_path):
    """A config whose daemon wants TOKEN."""
    (tmp_path / "token").write_text(TOKEN)
    (tmp_path / "locked.toml").write_text("server.token_file = 'token'")
    return tmp_path / "locked.toml"
