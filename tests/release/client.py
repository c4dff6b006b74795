"""A script's or a browser's view of a running site."""

import time

import requests

from tests.release.contents import parse

# Stands for the site's address in links, since the port differs each time.
ADDRESS = "http://site"


class Client:
    def __init__(self, url, token=None, cookies=None):
        self.url = url
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.cookies.update(cookies or {})
        if token:
            self.session.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, **options):
        """The response, even a refusal or a redirect. A path with no leading slash is a REST route."""
        prefix = "" if path.startswith("/") else "/api/v1/"
        url = self.url + prefix + path
        return self.session.request(method, url, timeout=120, allow_redirects=False, **options)

    def call(self, method, route, **options):
        response = self.request(method, route, **options)
        assert response.status_code < 300, (
            f"{method} {route}: {response.status_code} {response.text}"
        )
        return response.json() if response.content else None

    def get(self, route):
        return self.call("GET", route)

    def post(self, route, **body):
        return self.call("POST", route, json=body)

    def results(self, route):
        return self.get(route)["results"]

    def read(self, path):
        """The parsed content of any kind of answer, or else the status of a refusal."""
        response = self.request("GET", path)
        if response.status_code != 200:
            return f"status {response.status_code}"
        return parse(response.content.replace(self.url.encode(), ADDRESS.encode()))

    def read_each(self, paths):
        return {path: self.read(path) for path in paths}

    def ended(self, job):
        deadline = time.monotonic() + 180
        while job["state"] == "active":
            assert time.monotonic() < deadline, job
            job = self.get(f"jobs/{job['id']}/?wait=5")
        return job

    def result(self, job):
        job = self.ended(job)
        assert job["state"] == "done", job
        return job["result"]

    def page(self, path):
        return self._follow(self.request("GET", path))

    def submit(self, path, files=None, **fields):
        """Open a page, and send its form."""
        self.page(path)
        fields["csrfmiddlewaretoken"] = self.session.cookies["kpweb_csrf"]
        return self._follow(self.request("POST", path, data=fields, files=files))

    def _follow(self, response):
        """Redirects are followed within this site only."""
        while response.is_redirect:
            path = response.headers["Location"].removeprefix(self.url)
            assert path.startswith("/"), f"A redirect leaves the site for {path}"
            response = self.request("GET", path)
        assert response.status_code == 200, f"{response.url}: {response.status_code}"
        return response
