"""What the server refuses."""

import asyncio
import hashlib
import re
import shutil
from pathlib import Path

import httpx
import pytest
from web_helpers import edit, until

import rulelang
from rulelang.replays import save
from rulelang.web import guards, workbench
from rulelang.web.app import make_app

STATIC = Path(guards.__file__).with_name("static")


def test_it_answers_only_to_its_own_name_and_origin(serve):
    table = serve()
    for host, status in {"localhost": 200, "[::1]": 200, "evil.example": 421, "127.0.0.1.evil.example": 421}.items():
        assert table.host.get("scene", headers={"host": f"{host}:{table.port}"}).status_code == status
    for host in ("192.0.2.7", "evil.example@localhost", "localhost:x", "localhost/x", "[", ""):
        assert table.host.get("scene", headers={"host": host}).status_code == 421
    origins = {
        f"http://127.0.0.1:{table.port}": 200,
        "http://127.0.0.1:1": 403,
        "http://evil.example": 403,
        "null": 403,
    }
    for origin, status in origins.items():
        assert table.host.post("bench/pace", json={"seconds": 1}, headers={"origin": origin}).status_code == status
    assert table.host.post("bench/undo", content="{}", headers={"content-type": "text/plain"}).status_code == 415


def test_on_a_network_it_also_answers_to_addresses(serve):
    transport = httpx.ASGITransport(make_app(serve().room, "0.0.0.0"))  # called directly: nothing listens there

    async def status(host):
        async with httpx.AsyncClient(transport=transport) as client:
            return (await client.get("http://localhost/", headers={"host": host})).status_code

    assert [asyncio.run(status(host)) for host in ("192.0.2.7:8642", "localhost", "evil.example")] == [200, 200, 421]


def test_requests_are_bounded(serve):
    table = serve()
    assert table.p1.post("move", json={"ticket": "x" * guards.REQUEST_BYTES}).status_code == 413
    chunks = (b" " * 4096 for _ in range(20))
    assert table.p1.post("move", content=chunks, headers={"content-type": "application/json"}).status_code == 413


def test_nonsense_gets_an_error_and_changes_nothing(serve):
    table = serve()
    bodies = [b"", b"[]", b"\xff", b"[" * 20_000, b'{"name": "\\ud800"}', b'{"at": 1e999, "move": NaN, "seconds": NaN}']
    bodies += [b'{"seats": 3, "seconds": [], "move": -1, "at": 99, "ref": "x", "sort": "", "card": 1, "zone": {}}']
    for path in ["move", *(f"bench/{tool}" for tool in workbench.REQUESTS if tool != "again")]:
        for body in bodies:
            response = table.host.post(path, content=body, headers={"content-type": "application/json"})
            assert response.status_code == 400, (path, body[:60])
            assert response.json()["error"]
    for query in ("at=-1", "at=x", "seat=²", "seat=-1", "turns=1.5"):
        assert table.host.get(f"scene?{query}").status_code == 400
    assert table.table.state.decisions == 0


def test_it_serves_no_file_but_its_own(serve):
    table = serve()
    root = f"http://127.0.0.1:{table.port}"
    page = table.host.get("")
    assert "script-src 'self'" in page.headers["content-security-policy"]
    for name in re.findall(r'"(/static/.+?)"', page.text):
        assert table.host.get(root + name).status_code == 200
    paths = ["/outpost.rules", "/tables/outpost.replay", "/static/", "/static/..%2fapp.py", "/static/%2e%2e", "/t/x/"]
    for path in [*paths, "/t/x/scene", "/t/é/scene", f"/t/{table.room.memo.host_key[:-1]}/bench"]:
        assert table.host.get(root + path).status_code == 404
    assert table.room.memo.host_key not in table.host.get(root).text


def test_the_page_loads_nothing_from_elsewhere_and_writes_no_markup():
    for path in STATIC.iterdir():
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|outerHTML|insertAdjacentHTML|\beval\(", text), path.name


@pytest.fixture
def pictures(folder):
    files = {"giant.png": b"\x89PNG giant", "notes.txt": b"private notes", "unused.png": b"\x89PNG unused"}
    for name, data in files.items():
        Path(name).write_bytes(data)
    edit("outpost.rules", "    power: 5\n", '    power: 5\n    picture: "giant.png"\n')
    edit("outpost.rules", '"Archer": power: 2', '"Archer": picture: "notes.txt"')
    return {name: f"picture/{hashlib.sha256(data).hexdigest()}" for name, data in files.items()}


def test_of_the_users_files_it_serves_only_the_cards_pictures(serve, pictures):
    table = serve()
    found = table.p1.get(pictures["giant.png"])
    assert (found.content, found.headers["content-type"]) == (b"\x89PNG giant", "image/png")
    for path in (pictures["notes.txt"], pictures["unused.png"], "picture/giant.png"):
        assert table.p1.get(path).status_code == 404
    shutil.copy("unused.png", "giant.png")
    assert table.p1.get(pictures["giant.png"]).status_code == 404
    until(lambda: table.p1.scene() and table.p1.get(pictures["unused.png"]).status_code == 200)


def test_a_strangers_replay_shows_no_file_and_seats_no_code(serve, pictures):
    save("sent.replay", rulelang.load("outpost.rules").start(2, 1, log=True), ["os:getcwd", "random"])
    table = serve("sent.replay", seats=())
    assert table.host.get(pictures["giant.png"]).status_code == 404
    assert table.table.seats == ["greedy", "random"]


def test_the_workbench_names_no_path_and_no_code(serve):
    table = serve()
    for request in ({"seats": ["human", "os:getcwd"]}, {"seats": ["human", "human"], "variants": ["../x.rules"]}):
        assert table.host.post("bench/new", json=request).json()["error"].startswith("there is no")
