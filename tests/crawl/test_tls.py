import os
import ssl

import trustme

from support.crawls import Crawl, film, host
from support.server import links


def test_a_certificate_is_verified_against_the_authorities_named(serve, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    site = serve({"/": links("/film/1")}, film("A"))
    site.secure(context)
    crawl = Crawl(tmp_path, host(site))
    assert "TLS certificate not trusted" in crawl.run(status=1)
    assert not site.log
    crawl.run(env=os.environ | {"SSL_CERT_FILE": str(tmp_path / "authority.pem")})
    assert crawl.names() == {"/film/1": "A"}
