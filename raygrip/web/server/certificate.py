"""A self-signed certificate. It is kept, so that a browser warns about it once and not at each run."""

from __future__ import annotations

import contextlib
import os
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import platformdirs
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from raygrip.xr import DeviceError

LIFETIME = timedelta(days=800)
_PEM = serialization.Encoding.PEM


def certificate_path() -> Path:
    return platformdirs.user_data_path("raygrip", appauthor=False) / "web-certificate.pem"


def tls_context() -> ssl.SSLContext:
    path, context = certificate_path(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        if not _is_usable(path):
            _write(path)
        context.load_cert_chain(path)
    except OSError as error:
        raise DeviceError(
            f"The certificate {path} cannot be used ({error}). Delete it, and make its folder writable."
        ) from None
    return context


def _is_usable(path: Path) -> bool:
    """It must be whole, key and all. A key that others could read is no secret any more."""
    with contextlib.suppress(FileNotFoundError, ValueError, ssl.SSLError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        expiry = x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc
        private = os.name == "nt" or not path.stat().st_mode & 0o077
        return private and expiry > datetime.now(UTC) + timedelta(days=1)
    return False


def _write(path: Path) -> None:
    key, start = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) - timedelta(days=1)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "raygrip")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    secret = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # which only its owner can read
    with os.fdopen(descriptor, "wb") as file:
        file.write(certificate.public_bytes(_PEM) + secret)
    Path(draft).replace(path)
