"""The long-lived parts of the service."""

import asyncio
import itertools
import os

from rulekeeper.app.fairness.access import Access
from rulekeeper.app.fairness.open_files import files_for_streams
from rulekeeper.app.fairness.shares import Shares
from rulekeeper.app.metrics import Metrics
from rulekeeper.app.pool import CalculationPool
from rulekeeper.engine import Catalog
from rulekeeper.limits import Limit
from rulekeeper.sessions import Sessions, caps
from rulekeeper.settings import Settings

LARGE_EXPORTS = Limit("largeExports", 4, "large exports that one process sends at a time")
_UNSENT_BYTES = 96 * caps.MEBIBYTE
_UPLOAD_BYTES = caps.IMPORT_BYTES.value * 4 // 3 + caps.MEBIBYTE
"""So that one client's share holds the largest file."""


class Service:
    """What all the requests of a process share. Each part starts when it is first used."""

    def __init__(self, settings: Settings, catalog: Catalog, sessions: Sessions | None = None) -> None:
        self.settings = settings
        self.catalog = catalog
        self.access = Access(settings)
        self.metrics = metrics = Metrics()
        self.pool = CalculationPool(settings.pool_workers, settings.pool_queue, metrics.pool_queue.set)
        redis_url = settings.redis_url.get_secret_value() if settings.redis_url else None
        self.sessions = sessions or Sessions(
            catalog,
            redis_url,
            settings.lifetime,
            settings.embedded_store_mib,
            path=settings.store_path,
            longest_lifetime=settings.longest_lifetime,
            wait_for_replicas=settings.redis_wait_replicas,
        )
        self.sessions.on_pressure = metrics.store_pressure.set
        self.open_connections = Shares(
            files_for_streams(), "Too many streams are open on this server.", metrics.open_connections.set
        )
        self.unsent_bytes = Shares(
            _UNSENT_BYTES, "Too many large replies are waiting to be read.", metrics.unsent_bytes.set
        )
        self.large_exports = Shares(LARGE_EXPORTS.value, "Other large exports are under way.")
        self.uploaded_bytes = Shares(_UPLOAD_BYTES, "Other large imports are under way.")
        self.large_import = asyncio.Lock()
        """Held while a large file is checked and stored, once all of it has arrived."""
        self._id_prefix = os.urandom(6).hex()
        self._request_numbers = itertools.count(1)

    def new_request_id(self) -> str:
        return f"{self._id_prefix}-{next(self._request_numbers):x}"

    async def close(self) -> None:
        self.pool.close()
        await self.sessions.close()
