"""Downloads one PDF from an address that a service gave, and so cannot be trusted."""

import ipaddress
import socket
import time
from typing import TYPE_CHECKING

from claimlock.core import limits
from claimlock.literature.records import Unreachable
from claimlock.literature.services.web import Web

if TYPE_CHECKING:
    import httpx2

PDF_BYTES = 100 * limits.MIB
_REDIRECTS = 5
_SECONDS = 180


def download(web: Web, name: str, url: str) -> bytes | Unreachable:
    """Only the site of the service `name`, or a public one, is asked. No key is ever sent."""
    from importlib.metadata import version

    import httpx2

    if web.offline:
        return Unreachable("it was not fetched, since this run is offline")
    service = web.service(name)
    home = httpx2.URL(service.url)
    is_local = home.host in ("localhost", "127.0.0.1", "::1")
    headers = {"User-Agent": f"claimlock/{version('claimlock')}"}
    web.sleep(service.interval)
    try:
        target = httpx2.URL(url)
        with httpx2.Client(headers=headers, timeout=web.timeout, trust_env=not is_local) as client:
            for _ in range(_REDIRECTS + 1):
                at_home = (target.scheme, target.netloc) == (home.scheme, home.netloc)
                if not at_home and not _is_public(target):
                    return Unreachable("it is not on a public site, and was not fetched")
                with client.stream("GET", target) as response:
                    if not response.has_redirect_location:
                        return _body(response)
                    target = target.join(response.headers["location"])
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, UnicodeError) as error:
        return Unreachable(f"it could not be reached ({type(error).__name__})")
    return Unreachable("it redirects too many times")


def _is_public(url: "httpx2.URL") -> bool:
    if url.scheme not in ("http", "https") or not url.host:
        return False
    found = socket.getaddrinfo(url.host, None, type=socket.SOCK_STREAM)
    return all(ipaddress.ip_address(each[4][0]).is_global for each in found)


def _body(response: "httpx2.Response") -> bytes | Unreachable:
    if response.status_code != 200:
        return Unreachable(f"the site answered {response.status_code}")
    body, deadline = bytearray(), time.monotonic() + _SECONDS
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > PDF_BYTES:
            return Unreachable(f"it is larger than {PDF_BYTES // limits.MIB} MiB")
        if time.monotonic() > deadline:
            return Unreachable("it did not arrive in time")
    return bytes(body) if b"%PDF-" in body[:1024] else Unreachable("the site sent no PDF")
