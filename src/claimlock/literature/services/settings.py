"""Where each service is, how fast it may be asked, and who is told the user's key."""

import os
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from claimlock.core.errors import InputError
from claimlock.core.project import Project


@dataclass(frozen=True)
class Service:
    name: str
    label: str
    url: str
    interval: float  # seconds from one request to the next
    known_interval: float = 0.0  # the same for a client that gives its key or address
    key_variable: str = ""
    key_parameter: str = ""
    key_header: str = ""
    email_parameter: str = ""
    parameters: dict[str, str] = field(default_factory=dict, repr=False)  # with every request
    headers: dict[str, str] = field(default_factory=dict, repr=False)


SERVICES = {
    service.name: service
    for service in (
        Service("arxiv", "arXiv", "https://export.arxiv.org/api", 3.0),
        Service(
            "crossref", "Crossref", "https://api.crossref.org", 0.2, 0.1, email_parameter="mailto"
        ),
        Service("datacite", "DataCite", "https://api.datacite.org", 0.6),
        Service("doi", "doi.org", "https://doi.org", 0.2),
        Service(
            "openalex", "OpenAlex", "https://api.openalex.org", 0.1,
            key_variable="OPENALEX_API_KEY", key_parameter="api_key",
        ),
        Service(
            "pubmed", "PubMed", "https://eutils.ncbi.nlm.nih.gov/entrez/eutils", 0.34, 0.1,
            key_variable="NCBI_API_KEY", key_parameter="api_key", email_parameter="email",
        ),
        Service(
            "semanticscholar", "Semantic Scholar", "https://api.semanticscholar.org/graph/v1", 1.1,
            key_variable="SEMANTIC_SCHOLAR_API_KEY", key_header="x-api-key",
        ),
        Service("dblp", "DBLP", "https://dblp.org", 2.0),
        Service(
            "unpaywall", "Unpaywall", "https://api.unpaywall.org/v2", 0.1, email_parameter="email"
        ),
    )
}  # fmt: skip


def configured(name: str, project: Project | None) -> Service:
    """The service as the environment sets it up, or else the project.

    A project's settings come from whoever wrote the project, so an address that they give is
    sent neither the user's key nor their email address.
    """
    service = SERVICES[name]
    variable, setting = f"CLAIMLOCK_{name.upper()}_URL", f"literature.urls.{name}"
    if url := os.environ.get(variable, ""):
        if not _is_base_url(url):
            raise InputError(f"{variable} is not a base URL", help=f"give one like {service.url}")
    elif project and (url := project.setting(setting, "")) and url.rstrip("/") != service.url:
        if not _is_base_url(url):
            raise project.bad_setting(setting, f"must be a base URL like {service.url}")
        return replace(service, url=url.rstrip("/"))
    key = os.environ.get(service.key_variable, "").strip() if service.key_variable else ""
    email = os.environ.get("CLAIMLOCK_EMAIL", "").strip()
    parameters = {service.key_parameter: key, service.email_parameter: email}
    is_known = key if service.key_variable else email
    return replace(
        service,
        url=(url or service.url).rstrip("/"),
        interval=(is_known and service.known_interval) or service.interval,
        parameters={name: value for name, value in parameters.items() if name and value},
        headers={service.key_header: key} if service.key_header and key else {},
    )


def _is_base_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and not set(url) & set("?# \t\r\n")
