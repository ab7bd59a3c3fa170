"""Reading Content Credentials, with no network. c2pa is imported when a file is inspected."""

import io
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sourceprint.core.errors import SourceprintError
from sourceprint.core.home import home
from sourceprint.core.inspections import Credentials

TRUST_LIST = "trust-list.pem"  # in the home folder

_OFFLINE = {
    "verify": {"remote_manifest_fetch": False, "ocsp_fetch": False},
    "core": {"allowed_network_hosts": [], "decode_identity_assertions": False},
}
# These faults concern who signed, or when, and not what was signed.
_OF_THE_SIGNER = ("signingCredential.", "timeStamp.", "claimSignature.outsideValidity", "cawg.")
_BY_AI = re.compile(r"trainedAlgorithmic(Media|Data)$|compositeSynthetic$", re.IGNORECASE)
_MOST_EDITS, _LONGEST = 100, 200

_NONE = "The file has no Content Credentials. Most photos have none, and sharing often strips them."
_ELSEWHERE = "The file points to Content Credentials on another server, which were not fetched."
_DAMAGED = "The file holds Content Credentials that are too damaged to read."


def credentials(data: bytes) -> Credentials:
    import c2pa

    context = _context(_trust_list())
    try:
        with c2pa.Reader(None, io.BytesIO(data), context=context) as reader:
            return _described(json.loads(reader.json()))
    except c2pa.C2paError.ManifestNotFound:
        return Credentials(state="none", reasons=(_NONE,))
    except c2pa.C2paError as error:
        if "remote" in str(error).lower():
            return Credentials(state="none", reasons=(_ELSEWHERE,))
    if b"jumdc2pa" in data:  # how their box opens. Else it is the file that the library cannot read
        return Credentials(state="broken", reasons=(_DAMAGED,))
    return Credentials(state="none", reasons=(_NONE,))


def _trust_list() -> str:
    try:
        return (home() / TRUST_LIST).read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SourceprintError(f"{TRUST_LIST} cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=1)
def _context(anchors: str) -> Any:
    import c2pa

    trust = {"trust": {"trust_anchors": anchors}} if anchors.strip() else {}
    try:
        return c2pa.Context.from_dict(_OFFLINE | trust)
    except c2pa.C2paError as error:
        raise SourceprintError(f"{TRUST_LIST} is not a list of PEM certificates.") from error


def _described(store: dict[str, Any]) -> Credentials:
    results = store.get("validation_results", {})
    own = results.get("activeManifest", {})
    passed, failed = ([e["code"] for e in own.get(kind, [])] for kind in ("success", "failure"))
    earlier = (each["validationDeltas"] for each in results.get("ingredientDeltas", []))
    codes = failed + [fault["code"] for each in earlier for fault in each.get("failure", [])]
    faults = [each for each in dict.fromkeys(codes) if not each.startswith(_OF_THE_SIGNER)]
    active = store.get("active_manifest")
    signature = store["manifests"].get(active, {}).get("signature_info", {})
    names = dict.fromkeys(filter(None, map(signature.get, ("issuer", "common_name"))))
    actions = list(_actions(store["manifests"], active))
    intact = not faults and "assertion.hashedURI.match" in passed
    found = Credentials(
        state="intact" if intact else "broken",
        reasons=(),
        signer=", ".join(names)[:_LONGEST] or None,
        signed=signature.get("time"),
        signer_known=intact and "signingCredential.trusted" in passed and not failed,
        certificate_expired="signingCredential.expired" in failed,
        edits=tuple(map(_edit, actions[-_MOST_EDITS:])),
        made_by_ai=any(_BY_AI.search(str(each.get("digitalSourceType"))) for each in actions),
    )
    return found.model_copy(update={"reasons": tuple(_reasons(found, faults))})


def _actions(manifests: dict[str, Any], active: str | None) -> Iterator[dict[str, Any]]:
    for label in sorted(manifests, key=lambda label: label == active):
        for assertion in manifests[label].get("assertions", []):
            if assertion["label"].startswith("c2pa.actions") and isinstance(
                assertion["data"], dict
            ):
                yield from assertion["data"].get("actions", [])


def _edit(action: dict[str, Any]) -> str:
    name = str(action.get("action")).removeprefix("c2pa.").replace("_", " ")
    agent = action.get("softwareAgent")
    agent = agent.get("name") if isinstance(agent, dict) else agent
    return (f"{name} ({agent})" if agent else name)[:_LONGEST]


def _reasons(found: Credentials, faults: list[str]) -> Iterator[str]:
    if found.made_by_ai:
        yield "Its Content Credentials declare that AI made this picture, or a part of it."
    signer = f"“{found.signer}”" if found.signer else "nobody"
    if found.state == "broken":
        yield (
            "Its Content Credentials are broken: the file, or its record, does not check against "
            "the signature. An editor that knows nothing of them can do that too."
        )
        yield f"They name {signer} as the signer, and nothing in them can be relied on."
        yield from [f"The checks that failed: {', '.join(faults)}."] if faults else []
    else:
        yield "Its Content Credentials are intact: the file is unchanged since it was signed."
        if found.signer_known:
            yield f"The signer, {signer}, is on your trust list. Revocation was not looked up."
        else:
            yield (
                f"The certificate names {signer}, but your trust list does not vouch for it, and "
                "anyone can make a certificate under any name."
            )
    if found.certificate_expired:
        yield "The signer’s certificate has expired, which is no sign of tampering."
    if found.edits:
        yield f"The credentials record: {', '.join(found.edits)}."
