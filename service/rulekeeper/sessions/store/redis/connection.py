"""Talking to one Redis server, Sentinel or Cluster."""

import random
from typing import Any

import hiredis
from redis.asyncio import Redis, RedisCluster
from redis.asyncio.cluster import ClusterNode, PipelineCommand
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import AskError, ClusterError

from rulekeeper import tracing
from rulekeeper.sessions.store.redis.address import SENTINEL_OPTIONS, RedisAddress
from rulekeeper.sessions.store.redis.batches import Batch
from rulekeeper.sessions.store.redis.sentinels import WatchedSentinels

CONNECTIONS = 32
"""The most commands that a process has in flight."""


class Backend:
    """A client that connects when first used and never retries: the store decides that, and the deadline."""

    def __init__(self, url: str) -> None:
        self._sentinel: WatchedSentinels | None = None
        self._idle: list[AbstractConnection] = []
        self._batch: Batch | None = None
        self._client = self._client_for(RedisAddress.of(url))
        self.is_cluster = isinstance(self._client, RedisCluster)

    def _client_for(self, address: RedisAddress) -> Redis | RedisCluster:
        options = {
            "protocol": 2,
            "retry": Retry(NoBackoff(), 0),
            "max_connections": 2 * CONNECTIONS,
            "socket_connect_timeout": 1,
            "socket_timeout": None,
            **address.options,
        }
        if address.layout == "cluster":
            # Only its own timeout makes this client look for the node that replaced a stalled one.
            options |= {"socket_timeout": 1.5, "require_full_coverage": False, "dynamic_startup_nodes": False}
            return RedisCluster(startup_nodes=[ClusterNode(*node) for node in address.nodes], **options)
        if address.layout == "sentinel":
            login = {name.removeprefix("sentinel_"): options.pop(name, None) for name in SENTINEL_OPTIONS}
            quick = {"db": 0, "socket_timeout": 0.4, "socket_connect_timeout": 0.4}
            self._sentinel = WatchedSentinels(
                address.nodes, sentinel_kwargs=options | login | quick, **options
            )
            master: Redis = self._sentinel.master_for(address.master)
            return master
        if not address.nodes:
            return Redis(unix_socket_path=options.pop("path", ""), **options)
        host, port = address.nodes[0]
        return Redis(host=host, port=port, **options)

    @tracing.redis_call
    async def send(self, command: Any, then: Any = None, *, alone: bool = False) -> Any:
        """Commands that are sent at the same time share a write, but for one that would hold the rest up.

        `then` follows a script on the same connection, and the reply is then the pair of theirs.
        """
        if type(self._client) is RedisCluster:
            if then:
                return await _send_pair(self._client, command, then)
            return await self._client.execute_command(*command)
        if then or alone:
            return await self._send_alone(command, then)
        if self._batch is None or not self._batch.is_open:
            self._batch = Batch(self._borrow, self._give_back)
        return await self._batch.send(hiredis.pack_command(command))

    async def _send_alone(self, command: Any, then: Any) -> Any:
        connection = await self._borrow()
        try:
            packed = hiredis.pack_command(command) + (hiredis.pack_command(then) if then else b"")
            await connection.send_packed_command(packed, check_health=False)
            reply = await connection.read_response()
            if then:
                reply = reply, await connection.read_response()
        except BaseException:
            await connection.disconnect(nowait=True)
            raise
        self._give_back(connection)
        return reply

    async def _borrow(self) -> AbstractConnection:
        """Keeps its own idle connections, since redis-py's pool and encoder double a command's cost."""
        if self._idle and self.is_outdated(self._idle[-1]):
            await self.drop_idle()
        return self._idle.pop() if self._idle else await self.connect()

    def _give_back(self, connection: AbstractConnection) -> None:
        self._idle.append(connection)

    async def connect(self) -> AbstractConnection:
        """A new connection. In a cluster it is to any node, each of which hears what all publish."""
        connection: AbstractConnection
        if isinstance(self._client, RedisCluster):
            await self._client.initialize()
            node = random.choice(self._client.get_nodes())
            options: dict[str, Any] = {**node.connection_kwargs, "socket_timeout": None}
            connection = node.connection_class(**options)
        else:
            pool = self._client.connection_pool
            connection = pool.connection_class(**pool.connection_kwargs)
        await connection.connect()  # type: ignore[no-untyped-call]
        return connection

    def is_outdated(self, connection: Any) -> bool:
        """Whether it leads to a server that the sentinels no longer name as the master."""
        master = self._sentinel.master if self._sentinel else None
        return master is not None and master != (connection.host, connection.port)

    async def drop_idle(self) -> None:
        """After a fault, the others may lead to a server that is gone or no longer the master."""
        idle, self._idle = self._idle, []
        for connection in idle:
            await connection.disconnect(nowait=True)

    async def close(self) -> None:
        await self.drop_idle()
        await self._client.aclose()
        if self._sentinel:
            await self._sentinel.aclose()


async def _send_pair(cluster: RedisCluster, script: Any, then: Any) -> tuple[Any, Any]:
    """The cluster's own pipeline would follow a redirect with the script alone."""
    _, _, _, key, *_ = script
    await cluster.initialize()
    try:
        return await _send_together(cluster.get_node_from_key(key), script, then)
    except AskError as redirect:  # MOVED is a kind of it.
        return await _send_together(cluster.get_node(redirect.host, redirect.port), ["ASKING"], script, then)


async def _send_together(node: ClusterNode | None, *commands: Any) -> tuple[Any, Any]:
    """The replies to the last two."""
    if node is None:
        raise ClusterError("A redirect names a node that is not known yet.")
    pipeline = [PipelineCommand(position, *command) for position, command in enumerate(commands)]
    await node.execute_pipeline(pipeline)
    for each in pipeline:
        if isinstance(each.result, Exception):
            raise each.result
    return pipeline[-2].result, pipeline[-1].result
