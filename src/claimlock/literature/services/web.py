"""The one HTTP client of every service: paced, bounded in time and size, and cached."""

import hashlib
import json
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar
from urllib.parse import urlencode, urlsplit

from claimlock.core import limits
from claimlock.core.cache import user_cache
from claimlock.core.errors import InputError
from claimlock.core.files import write_atomic
from claimlock.core.project import Project
from claimlock.literature.records import Absent, Found, Outcome, Unreachable
from claimlock.literature.services.settings import Service, configured

if TYPE_CHECKING:
    import httpx2

T = TypeVar("T")

FORMAT = 1
ATTEMPTS = 3
LONGEST_WAIT = 20.0  # seconds; a service that asks for more is left alone
FAILURES_IN_A_ROW = 2  # after which a service is not asked again in this run
REDIRECTS = 3
REPLY_BYTES = 64 * limits.MIB
CACHE_SECONDS = 24 * 3600  # long enough to resume a run, short enough to learn of a retraction
# What reading a reply of the wrong shape raises. XML's ParseError is a SyntaxError.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, SyntaxError, RecursionError)


class TryAgainError(ValueError):
    """Raised by a parser for a reply that is well formed but known to be a passing fault."""


@dataclass(frozen=True)
class _Failure:
    why: str
    wait: float | None = None  # before another attempt; None if one would be useless
    is_outage: bool = True  # False if the fault lies with this request alone


@dataclass
class Web:
    """Use as `with Web(project) as web`. With `offline`, only the cache answers."""

    project: Project | None = None
    offline: bool = False
    timeout: float = 20.0
    sleep: Callable[[float], None] = time.sleep
    clock: Callable[[], float] = time.monotonic
    _clients: dict[bool, "httpx2.Client"] = field(default_factory=dict, init=False)
    _last: dict[str, float] = field(default_factory=dict, init=False)
    _announced: dict[str, float] = field(default_factory=dict, init=False)
    _failures: Counter[str] = field(default_factory=Counter, init=False)
    outages: dict[str, str] = field(default_factory=dict, init=False)  # service: why it was dropped

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._clients:
            self._clients.popitem()[1].close()

    def service(self, name: str) -> Service:
        return configured(name, self.project)

    def get(
        self,
        name: str,
        path: str,
        query: Mapping[str, str | int],
        parse: Callable[[str], T],
        *,
        absent: str | None = None,
        cost: float = 1.0,
    ) -> Outcome[T]:
        """Ask the service `name`. A reply is cached only once `parse` has accepted it.

        A 404 means `Absent` only if its body holds the service's own words, `absent`: a proxy or
        a wrong base URL gives 404 too. `cost` multiplies the service's interval.
        """
        service = self.service(name)
        url = service.url + path + (f"?{urlencode(query)}" if query else "")
        cached = user_cache() / "replies" / f"{hashlib.sha256(url.encode()).hexdigest()}.json"
        with suppress(OSError, *_MALFORMED):
            if time.time() - cached.stat().st_mtime < CACHE_SECONDS:
                stored = json.loads(cached.read_bytes())
                if stored["format"] == FORMAT:
                    return Absent() if stored["body"] is None else Found(parse(stored["body"]))
        if self.offline:
            return Unreachable(f"{service.label} was not asked, since this run is offline")
        if name in self.outages:
            return Unreachable(self.outages[name])
        for attempt in range(1, ATTEMPTS + 1):
            reply = self._attempt(service, url, cost, absent)
            if not isinstance(reply, _Failure):
                result = _parsed(reply, parse)
                if not isinstance(result, _Failure):
                    self._failures[name] = 0
                    _keep(cached, reply)
                    return result
                reply = result
            if reply.wait is None or reply.wait > LONGEST_WAIT or attempt == ATTEMPTS:
                break
            self.sleep(max(reply.wait, 2.0 ** (attempt - 1)))
        assert isinstance(reply, _Failure)
        why = f"{service.label} {reply.why}"
        self._failures[name] += reply.is_outage
        if self._failures[name] >= FAILURES_IN_A_ROW or (reply.wait or 0) > LONGEST_WAIT:
            self.outages[name] = why
        return Unreachable(why)

    def _attempt(
        self, service: Service, url: str, cost: float, absent: str | None
    ) -> str | _Failure | None:
        """The body, or None if the service says that there is no such thing."""
        import httpx2

        try:
            target = httpx2.URL(url)
            for _ in range(REDIRECTS + 1):
                self._pace(service, cost)
                response, body = self._send(service, target)
                if not response.has_redirect_location:
                    break
                moved = target.join(response.headers["location"])
                if (moved.scheme, moved.netloc) != (target.scheme, target.netloc):
                    return _Failure("redirected to another site, which is not followed")
                target = moved
        except (httpx2.TimeoutException, TimeoutError):
            return _Failure("did not answer in time", 0.0)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            # Only the type: the error's text may hold the URL, and so a key.
            return _Failure(f"could not be reached ({type(error).__name__})", 0.0)
        finally:
            self._last[service.name] = self.clock()
        self._heed_rate(service, response.headers, cost)
        status = response.status_code
        if body is None:
            return _Failure("sent a reply past the size limit")
        if status == 200:
            return body
        if status == 404 and absent is not None and absent.lower() in body.lower():
            return None
        if status in (408, 429) or status >= 500:
            return _Failure(f"answered {status}", _retry_after(response.headers))
        return _Failure(f"answered {status}", is_outage=status not in (400, 404, 414, 422))

    def _send(self, service: Service, url: "httpx2.URL") -> tuple["httpx2.Response", str | None]:
        if service.parameters:
            url = url.copy_merge_params(service.parameters)
        deadline = time.monotonic() + 3 * self.timeout  # a trickle of bytes never times out
        body = bytearray()
        with self._client(service).stream("GET", url, headers=service.headers) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > REPLY_BYTES:
                    return response, None
                if time.monotonic() > deadline:
                    raise TimeoutError
        return response, body.decode(errors="replace")

    def _client(self, service: Service) -> "httpx2.Client":
        from importlib.metadata import version

        import httpx2

        is_local = urlsplit(service.url).hostname in ("localhost", "127.0.0.1", "::1")
        if is_local not in self._clients:
            self._clients[is_local] = httpx2.Client(
                headers={"User-Agent": f"claimlock/{version('claimlock')}"},
                timeout=self.timeout,
                trust_env=not is_local,  # a proxy cannot reach this machine's own ports
            )
        return self._clients[is_local]

    def _pace(self, service: Service, cost: float) -> None:
        interval = max(service.interval * cost, self._announced.get(f"{service.name} {cost}", 0))
        if service.name in self._last:
            wait = self._last[service.name] + interval - self.clock()
            if wait > 0:
                self.sleep(wait)
        self._last[service.name] = self.clock()

    def _heed_rate(self, service: Service, headers: Mapping[str, str], cost: float) -> None:
        with suppress(KeyError, ValueError, ZeroDivisionError):
            seconds = int(headers["x-rate-limit-interval"].removesuffix("s"))
            interval = seconds / int(headers["x-rate-limit-limit"])
            self._announced[f"{service.name} {cost}"] = min(interval, LONGEST_WAIT)


def _parsed(body: str | None, parse: Callable[[str], T]) -> Found[T] | Absent | _Failure:
    try:
        return Absent() if body is None else Found(parse(body))
    except TryAgainError as error:
        return _Failure(str(error), 0.0)
    except _MALFORMED:
        # Most often a page that blocks programs. Asking again would be working round it.
        is_page = "<html" in (body or "")[:2000].lower()
        return _Failure("sent a web page, not data" if is_page else "sent an unreadable reply")


def _retry_after(headers: Mapping[str, str]) -> float:
    asked = headers.get("retry-after", "0")
    try:
        return (
            int(asked)
            if asked.isdecimal()
            else parsedate_to_datetime(asked).timestamp() - time.time()
        )
    except ValueError:
        return 0.0


def _keep(path: Path, body: str | None) -> None:
    with suppress(InputError):  # a cache that cannot be written only costs time
        write_atomic(path, json.dumps({"format": FORMAT, "body": body}))
