import asyncio
import socket
from threading import Event

from caifeng.crawl.options import RUNS_A_PROCESS, Settings
from caifeng.crawl.run import Shared
from caifeng.net.client import Call, Client
from caifeng.net.policy import AddressPolicy


def test_names_that_hang_in_the_name_server_hold_up_no_other_site(serve, monkeypatch):
    site, answered, look_up = serve({"/": "Open"}, host="live.example"), Event(), socket.getaddrinfo

    def name_server(host, *arguments, **options):
        if host == "live.example":
            return look_up("127.0.0.1", *arguments, **options)
        answered.wait()
        raise socket.gaierror

    async def read_beside_dead_names():
        client = Client(AddressPolicy.allowing(["live.example"]))
        async with Shared(Client.send, Settings(), hosts=None):
            calls = [Call(f"http://dead{number}.example/", 100, 60) for number in range(RUNS_A_PROCESS - 1)]
            dead = asyncio.gather(*map(client.send, calls), return_exceptions=True)
            await asyncio.sleep(0.2)
            try:
                return await client.send(Call(site.url, 100, 10))
            finally:
                answered.set()
                await dead
                await client.close()

    monkeypatch.setattr(socket, "getaddrinfo", name_server)
    assert asyncio.run(read_beside_dead_names()).body == b"Open"
