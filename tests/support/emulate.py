"""Runs `emulate`, an independent stand-in for GitHub, behind our proxy."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from github import Auth, Github, GithubIntegration

from tests.support.github_proxy import Proxy
from tests.support.programs import require

_PERMISSIONS = {"contents": "read", "issues": "write", "pull_requests": "write", "metadata": "read"}
_UNPACED = {"retry": None, "seconds_between_requests": None, "seconds_between_writes": None}


class Emulate(Proxy):
    """Takes the same token names as the fake: `bot`, `read-only`, `owner` and `stranger`."""

    repository = "owner/demo"

    def __init__(self):
        super().__init__()
        self.tokens = {"owner": "owner", "stranger": "stranger"}

    def environment(self, token="bot"):
        return {
            "GITHUB_TOKEN": self.tokens[token],
            "GITHUB_REPOSITORY": self.repository,
            "GITHUB_API_URL": self.url,
            "GITHUB_SERVER_URL": "https://github.example",
        }

    def start_afresh(self, name):
        """Turn to a new, empty repository, so that one process can serve many tests."""
        self.faults.clear()
        with Github(auth=Auth.Token("owner"), base_url=self.url, **_UNPACED) as owner:
            self.repository = owner.get_user().create_repo(name, auto_init=True).full_name
        self.requests.clear()


@contextmanager
def emulate(folder):
    program = [require("node"), require("emulate")]
    key = _private_key()
    (folder / "seed.json").write_text(json.dumps(_seed(key)))
    with Emulate() as proxy, (folder / "emulate.log").open("w") as log:
        proxy.port = _free_port()
        address = ["--host", "127.0.0.1", "--port", str(proxy.port), "--base-url", proxy.url]
        command = [*program, "start", "--service", "github", *address, "--seed", "seed.json"]
        process = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            _wait_for(proxy.port, process, folder / "emulate.log")
            app = GithubIntegration(auth=Auth.AppAuth(1, key), base_url=proxy.url, **_UNPACED)
            proxy.tokens["bot"] = app.get_access_token(1, _PERMISSIONS).token
            proxy.tokens["read-only"] = app.get_access_token(1, dict.fromkeys(_PERMISSIONS, "read")).token
            proxy.requests.clear()
            yield proxy
        finally:
            process.kill()
            process.wait()


def _seed(key):
    installation = {"installation_id": 1, "account": "owner", "repository_selection": "all"}
    app = {"app_id": 1, "slug": "github-actions", "name": "GitHub Actions", "private_key": key}
    return {
        "tokens": {login: {"login": login} for login in ("owner", "stranger")},
        "github": {
            "users": [{"login": "owner"}, {"login": "stranger"}],
            "repos": [{"owner": "owner", "name": "demo", "auto_init": True}],
            "apps": [app | {"permissions": _PERMISSIONS, "installations": [installation]}],
        },
    }


def _private_key():
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return rsa.generate_private_key(65537, 2048).private_bytes(*form).decode()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _wait_for(port, process, log):
    deadline = time.monotonic() + 60
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionRefusedError:
            assert process.poll() is None and time.monotonic() < deadline, f"emulate did not start: {log.read_text()}"
            time.sleep(0.05)
