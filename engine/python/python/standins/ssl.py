"""Enough of `ssl` for libraries to import it and to set up a context. There is no network to use one on."""

from _socket import _no_network  # type: ignore[attr-defined]

CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = range(3)
PROTOCOL_TLS = PROTOCOL_SSLv23 = 2
PROTOCOL_TLSv1_2, PROTOCOL_TLS_CLIENT, PROTOCOL_TLS_SERVER = 5, 16, 17
OP_ALL = OP_NO_SSLv2 = OP_NO_SSLv3 = OP_NO_COMPRESSION = OP_NO_TICKET = 0
VERIFY_DEFAULT = VERIFY_X509_STRICT = VERIFY_X509_PARTIAL_CHAIN = 0
HAS_SNI = HAS_ALPN = HAS_NEVER_CHECK_COMMON_NAME = False
OPENSSL_VERSION, OPENSSL_VERSION_NUMBER, OPENSSL_VERSION_INFO = "none", 0, (0, 0, 0, 0, 0)


class Purpose:
    SERVER_AUTH, CLIENT_AUTH = "serverAuth", "clientAuth"


class TLSVersion:
    MINIMUM_SUPPORTED, MAXIMUM_SUPPORTED = -2, -1
    TLSv1, TLSv1_1, TLSv1_2, TLSv1_3 = range(769, 773)


class SSLError(OSError): ...


class SSLCertVerificationError(SSLError, ValueError): ...


class SSLEOFError(SSLError): ...


class SSLSyscallError(SSLError): ...


class SSLWantReadError(SSLError): ...


class SSLWantWriteError(SSLError): ...


class SSLZeroReturnError(SSLError): ...


CertificateError = SSLCertVerificationError


class SSLContext:
    check_hostname, verify_mode, options, verify_flags, post_handshake_auth = True, CERT_REQUIRED, 0, 0, None

    def __init__(self, protocol: int = PROTOCOL_TLS_CLIENT) -> None:
        self.protocol = protocol

    def _configure(self, *args: object, **kwargs: object) -> None:
        """It would matter only to a connection."""

    load_cert_chain = load_default_certs = load_verify_locations = set_alpn_protocols = set_ciphers = _configure
    wrap_socket = wrap_bio = _no_network


class SSLSocket:
    __init__ = _no_network


class SSLObject(SSLSocket): ...


class MemoryBIO(SSLSocket): ...


def create_default_context(*args: object, **kwargs: object) -> SSLContext:
    return SSLContext()


_create_default_https_context = _create_unverified_context = _create_stdlib_context = create_default_context
get_server_certificate = _no_network
