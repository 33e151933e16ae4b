"""The server's life: listen, load, serve, drain."""

import asyncio
import gc
import socket
import threading
import time
from typing import cast

import structlog
import uvicorn

from attendo.api import process
from attendo.api.app import create_app
from attendo.api.connections import Connection, sweep
from attendo.api.logs import configure_logging
from attendo.api.service import Service
from attendo.api.settings import ServerSettings
from attendo.core.errors import AttendoError

log = structlog.get_logger()

KEEP_ALIVE_SECONDS = 75
"""Longer than proxies keep an idle connection, so that they never reuse one as it closes."""

SENDING_SECONDS = 5
"""After draining, for the last answers to be sent."""

BROKEN_SECONDS = 5
"""Liveness fails for this long before the exit. A machine that had only been asleep recovers."""

EXIT_SECONDS = 5

TICKS_PER_SWEEP = 5
TICKS_PER_TIDYING = 100
"""uvicorn ticks ten times a second."""


class Server(uvicorn.Server):
    def __init__(self, service: Service) -> None:
        config = uvicorn.Config(
            create_app(service),
            http=Connection,
            proxy_headers=False,  # nothing uses a client's address
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=SENDING_SECONDS,
        )
        super().__init__(config)
        self.service = service
        self.failure: Exception | None = None
        self._broken_since: float | None = None

    def load_models(self, url: str) -> None:
        try:
            translator = self.service.load()
        except Exception as error:
            self.failure, self.should_exit = error, True
            return
        gc.freeze()  # so that no collection has to walk the libraries and vocabularies again
        for model in translator.models().models:
            log.info(
                "model", **model.model_dump(include={"name", "licence", "precision", "device"})
            )
        log.info("ready", url=url, workers=len(translator.engine.workers))

    async def on_tick(self, counter: int) -> bool:
        if counter % TICKS_PER_SWEEP == 0:
            connections = cast(set[Connection], self.server_state.connections)
            sweep(connections, self.service.settings)
            self._exit_if_broken()
        if counter % TICKS_PER_TIDYING == TICKS_PER_TIDYING - 1 and self.service.is_quiet:
            process.give_back_memory()
        return await super().on_tick(counter)

    def _exit_if_broken(self) -> None:
        if self.service.state != "broken":
            self._broken_since = None
        elif self._broken_since is None:
            self._broken_since = time.monotonic()
        elif time.monotonic() - self._broken_since > BROKEN_SECONDS:
            log.error("exiting", cause="A worker has died or stalled.")
            self.failure = AttendoError("A worker has died or stalled.")
            self.should_exit = True
            process.exit_within(EXIT_SECONDS)

    def handle_exit(self, sig: int, frame: object) -> None:
        """uvicorn's own would raise the signal again, and a clean stop would look like a kill."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """The port stays open meanwhile, so that probes and new requests get a clear 503."""
        service = self.service
        service.draining = True
        service.housekeeper.hand_back_jobs()
        if service.loaded:
            log.info("draining", requests=service.admission.requests)
            end = time.monotonic() + (0 if self.failure else service.settings.drain_seconds)
            while service.admission.requests and time.monotonic() < end and not self.force_exit:
                await asyncio.sleep(0.05)
            await asyncio.to_thread(service.loaded.close)
        await super().shutdown(sockets)
        service.housekeeper.close()


def serve(settings: ServerSettings) -> None:
    configure_logging(settings.log_level)
    process.prepare()
    listener = _listen(settings.host, settings.port)
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = f"http://{host}:{listener.getsockname()[1]}"
    log.info("listening", url=url)
    server = Server(Service(settings))
    threading.Thread(target=server.load_models, args=[url], daemon=True).start()
    server.run([listener])
    if server.failure:
        raise server.failure


def _listen(host: str, port: int) -> socket.socket:
    """Before anything is loaded, so that a busy port is reported at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
        raise AttendoError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --port or --host."
        ) from error
