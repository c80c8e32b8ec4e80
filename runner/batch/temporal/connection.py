"""Reaching the server. The namespace, TLS and API key are the SDK's own settings."""

import asyncio
import logging
import os
import re
import socket
from collections.abc import Awaitable, Callable
from functools import cache
from typing import TypeVar

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, WorkflowUpdateRPCTimeoutOrCancelledError
from temporalio.envconfig import ClientConfig
from temporalio.runtime import Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from runner.base.errors import Invalid, Unavailable

T = TypeVar("T")

CALL_SECONDS = 20
_SETTINGS = "TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and TEMPORAL_TLS"
_PASSING = {
    RPCStatusCode.ABORTED,
    RPCStatusCode.CANCELLED,
    RPCStatusCode.DEADLINE_EXCEEDED,
    RPCStatusCode.INTERNAL,
    RPCStatusCode.RESOURCE_EXHAUSTED,
    RPCStatusCode.UNAVAILABLE,
    RPCStatusCode.UNKNOWN,
}


async def connect(address: str) -> Client:
    if not re.fullmatch(r"([\w.-]+|\[[0-9a-fA-F:.]+\]):[0-9]{1,5}", address):
        raise Invalid("--temporal takes HOST:PORT, such as localhost:7233")
    try:
        settings = ClientConfig.load_client_connect_config()
    except (RuntimeError, ValueError, OSError) as error:
        raise Invalid(f"Temporal's settings cannot be read: {_gist(error)}") from error
    settings["target_host"] = address
    try:
        async with asyncio.timeout(CALL_SECONDS):
            client = await Client.connect(**settings, identity=own_name(), runtime=_runtime())
            await ping(client)
    except (RuntimeError, ValueError, RPCError, TimeoutError) as error:
        raise unreachable(address, error) from error
    return client


async def ping(client: Client) -> None:
    request = DescribeNamespaceRequest(namespace=client.namespace)
    await client.workflow_service.describe_namespace(request)


def unreachable(address: str, error: Exception) -> Unavailable:
    return Unavailable(
        f"Temporal at {address} cannot be used: {_gist(error)}",
        f"check that it is running; its settings come from {_SETTINGS}",
    )


async def persistently(call: Callable[[], Awaitable[T]]) -> T:
    """Repeats a call that is safe to repeat, for as long as the server is merely away."""
    while True:
        try:
            return await call()
        except RPCError as error:
            if error.status not in _PASSING:
                raise
        except WorkflowUpdateRPCTimeoutOrCancelledError as cause:
            # The SDK raises this in place of our own cancellation, too.
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError from cause
        await asyncio.sleep(0.5)


def own_name() -> str:
    return f"{os.getpid()}@{socket.gethostname()}"


def _gist(error: Exception) -> str:
    """The SDK's core wraps the cause in a dump of every layer, with the innermost last."""
    quoted = re.findall(r'message: "([^"]+)"', str(error))
    return str(quoted[-1] if quoted else str(error).partition("\n")[0]) or "it does not answer"


@cache
def _runtime() -> Runtime:
    # The SDK would log on standard output, where --json prints, and with tracebacks.
    logging.getLogger("temporalio").addHandler(logging.NullHandler())
    return Runtime(telemetry=TelemetryConfig(logging=None), worker_heartbeat_interval=None)
