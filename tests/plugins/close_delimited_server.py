"""An MCP server whose HTTP responses have no length. Arguments: the port, and the size of an extra header."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RESULTS = {
    "initialize": {"capabilities": {"tools": {}}, "serverInfo": {"name": "s", "version": "1"}},
    "tools/list": {"tools": [{"name": "get-sum", "description": "Adds.", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "forty-two"}]},
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200 if "id" in request else 202)
        self.send_header("Content-Type", "application/json")
        self.send_header("X-Trace", "x" * int(sys.argv[2]))
        self.end_headers()
        if "id" not in request:
            return
        reply = {"error": {"code": -32601, "message": "unknown"}}
        if request["method"] in RESULTS:
            reply = {"result": RESULTS[request["method"]] | {"protocolVersion": "2025-06-18"}}
        self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply).encode())

    def do_GET(self):
        self.send_error(405)


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
