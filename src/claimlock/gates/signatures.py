"""SSH signatures, made and checked by `ssh-keygen -Y`."""

import base64
import hashlib
import re
import subprocess
import tempfile
from functools import lru_cache
from pathlib import Path

from claimlock.core import limits
from claimlock.core.errors import ClaimlockError, InputError
from claimlock.core.files import read_source

# A signature that the same key made for git, or for anything else, is worth nothing here.
NAMESPACE = "claimlock-ledger"
_KEY = re.compile(r"((?:sk-)?(?:ssh|ecdsa)-[\w@.-]+)[ \t]+((?:[A-Za-z0-9+/]{4})+(?:[\w+/]+=+)?)")


def parse_key(text: str) -> str:
    """A public key as its type and its data, or nothing. The comment is dropped."""
    found = _KEY.match(text.strip())
    try:
        return f"{found[1]} {found[2]}" if found and base64.b64decode(found[2]) else ""
    except ValueError:
        return ""


def public_key(path: Path) -> str:
    """The key in a .pub file, or in the one beside a private key."""
    path = path.expanduser()
    beside = Path(f"{path}.pub")
    if key := parse_key(read_source(beside if beside.is_file() else path, limits.MIB).text):
        return key
    raise InputError(
        "this is no SSH public key, and there is none beside it",
        file=path,
        help="name a key such as ~/.ssh/id_ed25519; `ssh-keygen -t ed25519` makes one",
    )


def fingerprint(key: str) -> str:
    """As `ssh-keygen -l` prints it."""
    digest = hashlib.sha256(base64.b64decode(key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def sign(message: bytes, key: Path) -> str:
    """ssh-keygen asks for the passphrase itself. Given a .pub file, it asks the agent to sign."""
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        file = Path(name, "entry")
        file.write_bytes(message)
        done = _keygen(["sign", "-f", str(key.expanduser().absolute()), str(file)], None)
        if done.returncode == 0:
            return file.with_suffix(".sig").read_text(encoding="ascii")
    reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    raise ClaimlockError(
        f"ssh-keygen did not sign: {reason}",
        file=key,
        help="check the passphrase, and that only you can read the private key",
    )


@lru_cache(maxsize=4096)
def is_signed_by(message: bytes, signature: str, key: str) -> bool:
    if not (signature and key):
        return False
    with tempfile.TemporaryDirectory(prefix="claimlock-") as name:
        allowed, file = Path(name, "allowed"), Path(name, "entry.sig")
        allowed.write_bytes(f"signer {key}\n".encode())
        file.write_bytes(signature.encode(errors="replace"))
        arguments = ["verify", "-f", str(allowed), "-I", "signer", "-s", str(file)]
        return _keygen(arguments, message).returncode == 0


def _keygen(arguments: list[str], message: bytes | None) -> subprocess.CompletedProcess[bytes]:
    command = ["ssh-keygen", "-Y", arguments[0], "-n", NAMESPACE, *arguments[1:]]
    try:
        return subprocess.run(command, input=message, capture_output=True)
    except FileNotFoundError as error:
        raise InputError(
            "signatures cannot be made or checked: ssh-keygen is not installed",
            help="install OpenSSH 8.1 or later",
        ) from error
