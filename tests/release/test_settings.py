"""Promise 1: the environment variables of the release's manual."""

from tests.release.client import Client
from tests.release.stored import keys

PUBLIC_HOST = "kpweb.example.org"
# What the manual's nginx sends on.
FROM_THE_PROXY = {"Host": PUBLIC_HOST, "X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}


def test_behind_a_proxy_it_serves_the_public_address_and_redirects_the_rest(upgraded):
    upgraded.environment |= {"KPWEB_URL": f"https://{PUBLIC_HOST}", "KPWEB_PROXY": "127.0.0.1"}
    with upgraded.serving(jobs=0) as url:
        forwarded = Client(url).request("GET", "/login/", headers=FROM_THE_PROXY)
        direct = Client(url).request("GET", "/login/")
    assert forwarded.status_code == 200
    assert "Strict-Transport-Security" in forwarded.headers
    assert "Secure" in forwarded.headers["Set-Cookie"]
    assert direct.headers["Location"] == f"https://{PUBLIC_HOST}/login/"


def test_further_hosts_a_rate_limit_and_debug_pages_can_be_set(upgraded):
    upgraded.environment |= {
        "KPWEB_HOSTS": "one.example.org,two.example.org",
        "KPWEB_RATE_LIMIT": "1/minute",
        "KPWEB_DEBUG": "1",
    }
    with upgraded.serving(jobs=0) as url:
        api = Client(url, keys()["tokens"]["administrator"])
        assert api.request("GET", "/login/", headers={"Host": "two.example.org"}).status_code == 200
        assert "DEBUG" in api.request("GET", "/no-such-page/").text
        # Many requests, since a server of several processes may count in each.
        responses = [api.request("GET", "topics/") for _ in range(20)]
    assert responses[0].status_code == 200
    assert any(
        response.status_code == 429 and "Retry-After" in response.headers for response in responses
    )
