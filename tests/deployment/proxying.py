"""A real nginx on loopback, with the configuration that docs/deployment.md gives."""

import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from tests.deployment.running import ROOT, free_port, started, until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
needs_nginx = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="needs nginx and openssl")

_AROUND = """
daemon off; master_process off; pid nginx.pid; error_log stderr notice;
events {}
http {
    access_log access.log;
    client_body_temp_path spool; proxy_temp_path spool;
    fastcgi_temp_path spool; uwsgi_temp_path spool; scgi_temp_path spool;
    add_header X-Replica $upstream_addr always;
    SITE
}
"""


@contextmanager
def nginx(folder, replicas):
    """Gives the running proxy, and a TLS context that trusts it."""
    folder.mkdir()
    key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    certificate = "-out certificate.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        ["openssl", *key.split(), *certificate.split()], cwd=folder, check=True, capture_output=True
    )

    port, ports = free_port(), (replica.port for replica in replicas)
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    site = re.sub(r":805[12];", lambda _: f":{next(ports)};", site)
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl/growth", str(folder))
    (folder / "nginx.conf").write_text(_AROUND.replace("SITE", site))
    with started([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder, r"(nginx/)") as proxy:
        until((folder / "nginx.pid").exists)
        proxy.address = f"https://127.0.0.1:{port}/growth"
        yield proxy, ssl.create_default_context(cafile=folder / "certificate.pem")
