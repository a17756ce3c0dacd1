import pytest

from tests.support.traffic import ROLL_PATH, ROLL_QUERY, metric, roll
from tools.harness.redis_servers import RedisServer, wait_until
from tools.harness.server import Server
from tools.harness.sessions import Client

TOTAL = "rulekeeper_operations_total"
PRESSURE = "rulekeeper_store_pressure"


def test_operations_are_counted_by_transport_and_outcome(monkeypatch, tmp_path):
    monkeypatch.setenv("PROMETHEUS_MULTIPROC_DIR", str(tmp_path / "meant-for-another-program"))
    with Server() as server:
        for _ in range(3):
            roll(server)
        server.http.post(ROLL_PATH, json={"pool": "many"})
        server.graphql(ROLL_QUERY)
        server.graphql(ROLL_QUERY.replace("HARD", "HARD, faces: [1]"))
        server.graphql("{ madeUp }")
        server.http.get("/v1/made-up")
        expected = {
            ("dimeStoriesRoll", "rest", "OK"): 3,
            ("dimeStoriesRoll", "rest", "INVALID_INPUT"): 1,
            ("dimeStoriesRoll", "graphql", "OK"): 1,
            ("dimeStoriesRoll", "graphql", "DICE_MISMATCH"): 1,
            ("none", "graphql", "INVALID_INPUT"): 1,
            ("none", "rest", "NOT_FOUND"): 1,
        }
        for (operation, transport, outcome), count in expected.items():
            assert metric(server, TOTAL, operation=operation, transport=transport, outcome=outcome) == count
        assert metric(server, TOTAL) == sum(expected.values())
        assert metric(server, "rulekeeper_operation_seconds_count", operation="dimeStoriesRoll") == 6
        assert metric(server, "rulekeeper_operation_seconds_sum", operation="dimeStoriesRoll") > 0


def test_store_pressure_follows_the_memory_of_redis():
    capacity = 40 * 2**20
    with RedisServer(f"maxmemory {capacity}") as redis, Server(redis_url=redis.url) as server:
        Client(server).create()
        assert 0 < metric(server, PRESSURE) < 0.25
        redis.client.set("ballast", bytes(capacity // 4))
        wait_until(lambda: metric(server, PRESSURE) >= 0.25)
        assert metric(server, PRESSURE) < 1


@pytest.mark.parametrize("header", ["X-Forwarded-For", "Forwarded"])
def test_metrics_are_not_served_through_any_proxy(server, header):
    assert server.http.get("/metrics", headers={header: "192.0.2.1"}).status_code == 404
