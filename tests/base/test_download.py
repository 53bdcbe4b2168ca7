import ssl
from contextlib import suppress

import truststore

from silab import InputError
from silab.base.download import download


def test_a_mac_checks_a_host_against_the_systems_own_certificates(monkeypatch):
    contexts = []

    def offline(url, timeout, context):
        contexts.append(context)
        raise OSError

    monkeypatch.setattr("silab.base.download.urlopen", offline)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    with suppress(InputError):
        download("https://127.0.0.1/file")
    (context,) = contexts
    assert isinstance(context, truststore.SSLContext)
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)
