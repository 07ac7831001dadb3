"""The address that the Donors view sends imports, downloads and removals to."""

import json
from urllib.parse import quote

import pytest

from dashboard.cohorts import importing, store
from dashboard.formats.limits import COHORT_LIMITS
from dashboard.web.app import create_app
from dashboard.web.hosting.bodies import MAX_BODY
from dashboard.web.hosting.settings import Hosting
from tests.cohorts.making import SHARED_SERVER, SIGNED_IN, add, clinic, own_home  # noqa: F401

CSV = clinic().to_csv(index=False).encode()


def send(action, body=b"", hosting=None, headers=None, name="clinic", **more):
    hosting = hosting or Hosting()
    wish = {"X-Wish": quote(json.dumps({"action": action, "name": name, "confirmed": True}))}
    client = create_app(hosting=hosting).server.test_client()
    with client.post(
        f"{hosting.prefix}_donors", data=body, headers=wish | (headers or {}), **more
    ) as response:
        return response.status_code, [json.loads(line) for line in response.text.splitlines()]


def test_an_import_reports_each_step_also_under_a_prefix():
    _, lines = send("import", CSV, Hosting(prefix="/growth/"))
    assert [line["text"] for line in lines[:3]] == ["Reading…", "Ordering…", "Fitting height…"]
    assert (lines[-1]["outcome"], list(store.stored())) == ("changed", ["clinic"])


@pytest.mark.parametrize("action", ["import", "download", "remove"])
def test_on_a_shared_server_even_a_signed_in_user_changes_nothing(action):
    add("smocc", clinic(30))
    before = store.path_of("smocc").read_bytes()
    status, (refusal,) = send(action, CSV, SHARED_SERVER, SIGNED_IN, "smocc")
    assert (status, refusal["error"]) == (403, "Only an administrator can change the cohorts here.")
    assert store.path_of("smocc").read_bytes() == before


def test_only_an_import_may_be_larger_than_other_requests():
    large = clinic().assign(remark="x" * (MAX_BODY // 350)).to_csv(index=False).encode()
    assert len(large) > MAX_BODY
    assert send("import", large)[1][-1]["outcome"] == "changed"
    status, (refusal,) = send(
        "import", CSV, environ_overrides={"CONTENT_LENGTH": str(COHORT_LIMITS.file_bytes + 1)}
    )
    assert (status, refusal["error"]) == (413, "The request is larger than the limit of 1,500 MB.")


def test_a_request_without_a_wish_is_refused():
    assert send("import", CSV, headers={"X-Wish": ""})[0] == 400
    assert store.stored() == {}


def test_a_crash_midway_is_told_and_its_message_stays_out_of_the_log(monkeypatch, caplog, capfd):
    secret = "Quirijn"

    def crash(*_):
        raise KeyError(secret)

    monkeypatch.setattr(importing, "_fit", crash)
    assert send("import", CSV)[1][-1]["outcome"] == "failed"
    log = caplog.text + capfd.readouterr().err
    assert "KeyError" in log and secret not in log
