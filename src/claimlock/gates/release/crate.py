"""The bundle's descriptions for programs: RO-Crate 1.1, and W3C PROV as PROV-JSON."""

import mimetypes
import shlex
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from claimlock.gates.model import seal
from claimlock.gates.release.bundle import LEDGER, MANIFEST, PROJECT, sha256
from claimlock.gates.release.record import Json

CRATE = "ro-crate-metadata.json"
PROVENANCE = "provenance.json"
_PROV_JSON = "https://www.w3.org/Submission/prov-json/"
_FILE_TYPES = ("computational_artifact", "log")
_TYPES = {".md": "text/markdown", ".tex": "application/x-tex", ".toml": "application/toml"}


def provenance(record: Json, pdf: bytes) -> Json:
    """Each claim, what it was derived from, and the decision and person that approved it."""
    document: dict[str, dict[str, Any]] = {
        "prefix": {"r": f"arcp://name,{sha256(pdf)[:32]}/", "cl": "urn:claimlock:"},
        "entity": {"r:paper": {"prov:label": record["title"], "cl:sha256": sha256(pdf)}},
        "agent": {"r:claimlock": {"prov:type": _kind("SoftwareAgent"), "prov:label": "Claimlock"}},
        "activity": {"r:release": {"prov:endTime": record["time"]}},
    }

    def relate(relation: str, **ends: Any) -> None:
        related = document.setdefault(relation, {})
        related[f"_:{relation}{len(related)}"] = {k.replace("_", ":"): v for k, v in ends.items()}

    relate("wasGeneratedBy", prov_entity="r:paper", prov_activity="r:release")
    relate("wasAssociatedWith", prov_activity="r:release", prov_agent="r:claimlock")
    for use in record["models"]:
        model = f"r:model-{seal(use['model'])[:12]}"
        document["agent"][model] = {"prov:type": _kind("SoftwareAgent"), "prov:label": use["model"]}
        relate("wasAttributedTo", prov_entity="r:paper", prov_agent=model)
    for made in record["decisions"]:
        activity, person = f"r:decision-{made['entry']}", f"r:person-{seal(made['by'])[:12]}"
        document["agent"][person] = {"prov:type": _kind("Person"), "prov:label": made["by"]}
        document["activity"][activity] = {
            "prov:label": made["summary"],
            "prov:endTime": made["time"],
            "cl:how": made["how"],
        }
        relate("wasAssociatedWith", prov_activity=activity, prov_agent=person)
    for gate in record["gates"]:
        informant = f"r:decision-{gate['entry']}"
        relate("wasInformedBy", prov_informed="r:release", prov_informant=informant)
    for claim in record["claims"]:
        name = f"r:claim-{quote(claim['id'], safe='')}"
        labels = {f"cl:{key}": claim[key] for key in ("section", "type", "taxonomy", "risk")}
        document["entity"][name] = {"prov:value": claim["text"], **labels}
        relate("wasDerivedFrom", prov_generatedEntity="r:paper", prov_usedEntity=name)
        relate("used", prov_activity=f"r:decision-{claim['approval']}", prov_entity=name)
        for each in claim["evidence"]:
            source = f"r:evidence-{seal(each['type'], each['identifier'])[:12]}"
            entity = {"prov:label": each["identifier"], "cl:type": each["type"]}
            hashed = record["results"].get(each["identifier"])
            document["entity"][source] = entity | ({"cl:hash": hashed} if hashed else {})
            how = {f"cl_{key}": value for key, value in each["metadata"].items()}
            relate("wasDerivedFrom", prov_generatedEntity=name, prov_usedEntity=source, **how)
    for run in record.get("runs", ()):  # an anonymous release names none
        activity = f"r:run-{quote(run['id'], safe='')}"
        facts = {"seed": run["job"]["seed"], "commit": run["commit"], "state": run["state"]}
        document["activity"][activity] = {
            "prov:label": shlex.join(run["job"]["command"]),
            "prov:startTime": run["started"],
            **{f"cl:{key}": str(value) for key, value in facts.items() if value not in ("", None)},
        }
        for role in ("code", "inputs", "outputs"):
            for file, hashed in run[role].items():
                names = (f"r:evidence-{seal(kind, file)[:12]}" for kind in _FILE_TYPES)
                known = [name for name in names if name in document["entity"]]
                for name in known or [f"r:evidence-{seal(_FILE_TYPES[0], file)[:12]}"]:
                    document["entity"].setdefault(name, {"prov:label": file, "cl:hash": hashed})
                    relation = "wasGeneratedBy" if role == "outputs" else "used"
                    relate(relation, prov_entity=name, prov_activity=activity, prov_role=role)
    return document


def crate(record: Json, files: Mapping[str, bytes]) -> Json:
    parts = [_file(name, data) for name, data in sorted(files.items())]
    parts += [
        {"@id": MANIFEST, "@type": "File", "name": "The hash of each file"},
        {"@id": LEDGER, "@type": "Dataset", "name": "The ledger, whose last entry seals the rest"},
    ]
    claims = [
        {
            "@id": f"#claim-{quote(claim['id'], safe='')}",
            "@type": "Claim",
            "text": claim["text"],
            "appearance": {"@id": "paper.pdf"},
            "subjectOf": {"@id": PROVENANCE},
            "isBasedOn": [
                {"@id": quote(name)}
                for name in dict.fromkeys(PROJECT + e["identifier"] for e in claim["evidence"])
                if name in files
            ],
        }
        for claim in record["claims"]
    ]
    action = {
        "@id": "#release",
        "@type": "CreateAction",
        "name": "Release after the owner's approval at each gate",
        "endTime": record["time"],
        "instrument": {"@id": "#claimlock"},
        "result": {"@id": "paper.pdf"},
    }
    root = {
        "@id": "./",
        "@type": "Dataset",
        "name": record["title"] or "Untitled paper",
        "description": "A paper with its claims, their evidence and the decisions on them.",
        "datePublished": record["time"],
        "license": record["license"] or "No licence was stated.",
        "mainEntity": {"@id": "paper.pdf"},
        "hasPart": [{"@id": each["@id"]} for each in parts],
        "mentions": [{"@id": each["@id"]} for each in (action, *claims)],
    }
    descriptor = {
        "@id": CRATE,
        "@type": "CreativeWork",
        "conformsTo": {"@id": "https://w3id.org/ro/crate/1.1"},
        "about": {"@id": "./"},
    }
    context = [
        {"@id": "#claimlock", "@type": "SoftwareApplication", "name": "Claimlock"},
        {"@id": _PROV_JSON, "@type": "CreativeWork", "name": "PROV-JSON"},
    ]
    return {
        "@context": "https://w3id.org/ro/crate/1.1/context",
        "@graph": [descriptor, root, *parts, action, *context, *claims],
    }


def _kind(name: str) -> dict[str, str]:
    return {"$": f"prov:{name}", "type": "prov:QUALIFIED_NAME"}


def _file(name: str, data: bytes) -> Json:
    kind = _TYPES.get(name[name.rfind(".") :]) or mimetypes.guess_type(name)[0]
    entity: Json = {"@id": quote(name), "@type": "File", "name": name}
    entity |= {"contentSize": str(len(data)), "encodingFormat": kind or "application/octet-stream"}
    return entity | ({"conformsTo": {"@id": _PROV_JSON}} if name == PROVENANCE else {})
