"""An npm registry on loopback, for packages that a test makes."""

import http.server
import json
import threading
from pathlib import Path

from outside import run


def tarball(folder):
    run("tar", "czf", f"{folder}.tgz", "-C", folder.parent, "--transform", f"s,^{folder.name},package,", folder.name)
    return Path(f"{folder}.tgz")


def serve(test, answer, token=None):
    """A loopback HTTP server whose `answer` gives the bytes for a path, to those who have the token."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            allowed = token is None or self.headers["Authorization"] == f"Bearer {token}"
            body = answer(self.path) if allowed else None
            self.send_response(401 if not allowed else 404 if body is None else 200)
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"


def registry(test, *folders, token=None):
    """Serves the packages in these folders."""
    pages = {}
    url = serve(test, pages.get, token)
    for folder in folders:
        manifest = json.loads((folder / "package.json").read_text())
        name = manifest["name"]
        path = f"/{name}/-/{name}-{manifest['version']}.tgz"
        pages[path] = tarball(folder).read_bytes()
        versions = json.loads(pages.get(f"/{name}", "{}")).get("versions", {})
        versions[manifest["version"]] = manifest | {"dist": {"tarball": url + path}}
        pages[f"/{name}"] = json.dumps({"name": name, "versions": versions}).encode()
    return url
