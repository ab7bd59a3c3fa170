"""Signing a photo's Content Credentials, under a certificate authority that is made on the spot."""

import io
from datetime import UTC, datetime, timedelta

import c2pa
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

_SOURCES = "http://cv.iptc.org/newscodes/digitalsourcetype/"
_ROOT_KEY, _KEY = (ec.derive_private_key(seed, ec.SECP256R1()) for seed in (101, 102))


def _certificate(name, key, *extensions):
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string("CN=Root,O=Test root"),
        x509.Name.from_rfc4514_string(name),
        key.public_key(),
        x509.random_serial_number(),
        now - timedelta(days=1),
        now + timedelta(days=1),
    )
    is_root = key is _ROOT_KEY
    for each in (
        x509.BasicConstraints(is_root, None),
        x509.KeyUsage(True, False, False, False, False, is_root, is_root, False, False),
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(_ROOT_KEY.public_key()),
        *extensions,
    ):
        builder = builder.add_extension(each, critical=False)
    return builder.sign(_ROOT_KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


ROOT = _certificate("CN=Root,O=Test root", _ROOT_KEY)


def signed(photo, source="digitalCapture", *, revocations=None, stored_at=None):
    """`revocations` and `stored_at` are addresses that a reader could be tempted to ask."""
    extensions = [x509.ExtendedKeyUsage([ExtendedKeyUsageOID.EMAIL_PROTECTION])]
    if revocations:
        place = x509.UniformResourceIdentifier(revocations)
        ocsp = x509.AccessDescription(x509.AuthorityInformationAccessOID.OCSP, place)
        extensions.append(x509.AuthorityInformationAccess([ocsp]))
    chain = _certificate("CN=Desk,O=Test newsroom", _KEY, *extensions) + ROOT
    signer = c2pa.Signer.from_callback(
        lambda data: _KEY.sign(data, ec.ECDSA(hashes.SHA256())),
        c2pa.C2paSigningAlg.ES256,
        chain.decode(),
    )
    actions = [{"action": "c2pa.created", "digitalSourceType": _SOURCES + source}]
    actions.append({"action": "c2pa.cropped", "softwareAgent": "Darkroom"})
    manifest = {"assertions": [{"label": "c2pa.actions", "data": {"actions": actions}}]}
    offline = c2pa.Context.from_dict({"verify": {"verify_after_sign": False}})
    with c2pa.Builder(manifest, context=offline) as builder:
        if stored_at:
            builder.set_no_embed()
            builder.set_remote_url(stored_at)
        builder.sign(signer, "image/jpeg", io.BytesIO(photo), file := io.BytesIO())
    return file.getvalue()
