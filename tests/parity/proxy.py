"""Usage: proxy.py CHANGE CODEX ARGUMENT...   Stands before codex's WebSocket server, and changes one thing."""

import asyncio
import json
import os
import re
import sys

import websockets

change, *command = sys.argv[1:]
clients = []


async def tamper(server, client):
    held = None
    async for text in server:
        frame = json.loads(text)
        method = frame.get("method")
        if change == "swap" and method == "thread/tokenUsage/updated":
            held = text
            continue
        if change == "drop" and method == "turn/started":
            del frame["params"]["turn"]["status"]
        await (clients[-1] if change == "misroute" and method == "thread/tokenUsage/updated" else client).send(
            json.dumps(frame)
        )
        if held:
            await client.send(held)
            held = None


async def main():
    codex = await asyncio.create_subprocess_exec(
        *command, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    async for line in codex.stdout:
        if address := re.search(r"listening on: (ws://[\d.:]+)", line.decode()):
            break

    async def relay(client):
        clients.append(client)
        async with websockets.connect(address[1], compression=None) as server:
            tampering = asyncio.create_task(tamper(server, client))
            async for text in client:
                await server.send(text)
            tampering.cancel()

    async with websockets.serve(relay, "127.0.0.1", 0) as proxy:
        print(f"listening on: ws://127.0.0.1:{proxy.sockets[0].getsockname()[1]}", flush=True)
        await codex.stdout.read()


if "--listen" not in command:
    os.execv(command[0], command)
command = ["setpriv", "--pdeathsig", "KILL", *command]
asyncio.run(main())
