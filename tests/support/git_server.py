"""A private git server on loopback: `git http-backend` behind a check of the token."""

import base64
import contextlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        credentials = self.headers.get_all("Authorization", [])
        self.server.credentials += credentials
        status, headers, reply = 401, ['WWW-Authenticate: Basic realm="git"'], b""
        if credentials == [self.server.expected]:
            head, _, reply = self._backend(body).partition(b"\r\n\r\n")
            status, headers = 200, head.decode().split("\r\n")
        self.send_response(status)
        for header in [*headers, f"Content-Length: {len(reply)}"]:
            self.send_header(*header.split(": ", 1))
        self.end_headers()
        self.wfile.write(reply)

    do_POST = do_GET

    def _backend(self, body):
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        return subprocess.run(
            ["git", "http-backend"], env=os.environ | variables, input=body, capture_output=True
        ).stdout

    def log_message(self, *_):
        pass


def authorization(token):
    return "basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()


@contextlib.contextmanager
def git_server(folder, token):
    """Serves the repositories in `folder` at `.url`. `.credentials` lists each Authorization header received."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.expected, server.credentials = folder, authorization(token), []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
