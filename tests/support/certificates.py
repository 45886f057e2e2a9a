"""Certificates for loopback."""

import ssl
import subprocess

_FOR_LOOPBACK = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"


def self_signed(folder):
    """The certificate's file, its key's file, and a server context that shows it."""
    certificate, key = _issue(folder, "own", *_FOR_LOOPBACK.split())
    return certificate, key, _showing(certificate, key)


def signed_by_an_old_ca(folder):
    """The file of a CA that lacks keyUsage, and a server context with a certificate from it."""
    authority, its_key = _issue(folder, "ca", "-subj", "/CN=authority")
    leaf = f"{_FOR_LOOPBACK} -addext basicConstraints=CA:FALSE"
    return authority, _showing(*_issue(folder, "node", *leaf.split(), "-CA", authority, "-CAkey", its_key))


def _issue(folder, name, *flags):
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request, *flags], check=True, capture_output=True)
    return certificate, key


def _showing(certificate, key):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context
