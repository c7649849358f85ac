from tests.support import app_client


def test_the_page_may_load_nothing_from_elsewhere_and_only_its_own_files_are_served():
    with app_client() as client:
        assert "default-src 'none'" in client.get("/").headers["content-security-policy"]
        assert client.get("/console/app.js").headers["content-type"].startswith("text/javascript")
        assert client.get("/console/..%2F__init__.py").status_code == 404
