"""The DOI system's own resolver, which alone can say that no agency has registered a DOI."""

import json

from claimlock.literature.records import Outcome
from claimlock.literature.services.replies import in_path
from claimlock.literature.services.web import Web


def is_registered(web: Web, doi: str) -> Outcome[str]:
    """The DOI as it is registered."""
    return web.get("doi", f"/api/handles/{in_path(doi)}", {}, _parse, absent='"responseCode"')


def _parse(body: str) -> str:
    reply = json.loads(body)
    if reply["responseCode"] not in (1, 200):  # 200: it exists, and has no values
        raise ValueError("the resolver reports an error")
    return str(reply["handle"])
