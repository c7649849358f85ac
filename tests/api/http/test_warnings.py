from tests.support import app_client


def test_an_unknown_query_parameter_is_ignored_and_named():
    with app_client() as client:

        def warnings(path):
            reply = client.get(path)
            assert reply.status_code == 200
            return reply.headers.get_list("warning")

        assert warnings("/v1/spaces/ada/memories?limit=5&order=newest") == []
        assert warnings("/v1/spaces/ada/memories?limit=5&topic=sea&topic=air&a%22%0D%0A%C3%A9") == [
            '299 fieldwalk "unknown query parameter topic was ignored"',
            '299 fieldwalk "unknown query parameter a%22%0D%0A%C3%A9 was ignored"',
        ]
        many = warnings("/v1/spaces?" + "&".join(f"{n}{'x' * 500}" for n in range(50)))
        assert 0 < len("".join(many)) < 1024
