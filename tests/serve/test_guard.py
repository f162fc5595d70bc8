"""Who is answered, and what a request may name."""

import signal
import subprocess
import sys

import httpx
import pytest

from tests.support import omaha_here

PATHS = ("/", "/explorer", "/api/table", "/api/hands", "/hands.phhs", "/static/felt.js", "/nothing")


def test_every_address_needs_the_token(player):
    token, once = (each.partition("token=")[2] for each in (player.server.address, player.server.address_for_once()))
    player.cookies.clear()
    for path in PATHS:
        for query in {}, {"token": ""}, {"token": token[:-1]}, {"token": "é"}:
            assert (reply := player.get(path, params=query)).status_code == 403 and token not in reply.text
    assert player.post("/api/table/sit", json={"version": 0, "seating": {}}).status_code == 403
    assert not player.cookies
    assert player.get("/api/table", headers={"Authorization": f"token {token}"}).is_success
    assert "HttpOnly" in player.get("/", params={"token": once}).headers["set-cookie"]
    assert "frame-ancestors 'none'" in player.get("/explorer").headers["content-security-policy"]
    player.cookies.clear()
    assert player.get("/", params={"token": once}).status_code == 403


def test_other_hosts_and_other_sites_are_refused_even_with_the_token(player):
    own, port = str(player.base_url), player.base_url.port
    for headers in (
        *({"Host": host} for host in (f"example.test:{port}", "127.0.0.1.example.test", "localhost@example.test")),
        *({"Origin": origin} for origin in ("http://example.test", "null", "http://127.0.0.1:1", f"{own}.test")),
        *({"Sec-Fetch-Site": site, "Sec-Fetch-Dest": "script"} for site in ("cross-site", "same-site")),
    ):
        assert player.get(player.server.address, headers=headers).status_code == 403
        assert player.post("/api/offer", json={}, headers=headers).status_code == 403
    assert player.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).is_success
    assert player.post(
        "/api/offer", json={}, headers={"Host": "localhost:9", "Origin": "http://localhost:9"}
    ).is_success
    assert player.post("/api/offer", json={"stacks": "1" * 20_000}).status_code == 413


def test_a_request_can_name_no_file_module_or_command(player, tmp_path):
    (bot := tmp_path / "bot.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nbot = lambda observation: 1")
    (game := tmp_path / "game.toml").write_text("players = 3")
    for agent in f"{bot}:bot", f"exec:{sys.executable} {bot}", "os:getcwd", str(tmp_path):
        assert "unknown agent" in player.sit(agent).json()["error"]
        assert "unknown agent" in player.sit("call", adviser=agent).json()["error"]
        assert "unknown agent" in player.explore(agent=agent)["error"]
    assert "unknown game" in player.sit("call", game=str(game)).json()["error"]
    assert not (tmp_path / "ran").exists()
    assert {player.get(f"/static/{name}").status_code for name in ("table.html", "..%2Fapp.py", "app.py")} == {404}


@pytest.mark.skipif(sys.platform == "win32", reason="it sends Ctrl-C as a signal")
def test_the_command_prints_a_loopback_address_and_stops_on_ctrl_c():
    command = [sys.executable, "-m", "omaha_agents", "serve", "--port", "0", "--no-browser", "--game", "plo8"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = httpx.URL(process.stdout.readline().strip())
            offer = httpx.post(address.copy_with(path="/api/offer"), json={}, trust_env=False).json()
            taken = omaha_here("serve", "--port", address.port, "--no-browser")
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1] and process.returncode == 0
    assert (address.host, offer["game"], offer["agents"][0]) == ("127.0.0.1", "plo8", "pretrained")
    assert taken.returncode == 2 and f"cannot listen on port {address.port}" in taken.stderr


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert 'pip install ".[serve]"' in omaha_here("serve").stderr
