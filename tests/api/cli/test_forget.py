from tests.support import run_cli, serve


def test_forget_says_what_goes_and_erases_it_unless_it_is_a_dry_run():
    with serve() as server:

        def forget(*words):
            return run_cli("forget", "--url", server.url, "--space", "ada", *words)

        def left():
            return server.client.get("/v1/spaces").json()["items"]

        (gym,) = server.remember("ada", [{"text": "The gym opens at six."}])
        server.post("ada", "chat", text="When does the gym open?")
        server.post("ada", "chat", text="I keep bees.", session="a/b")
        server.client.put("/v1/spaces/ada/facts/door", json={"value": "4471"})
        before = left()
        dry = forget("--memory", gym, "--dry-run")
        assert "1 replies of other turns" in dry.out and "'When does the gym open?'" in dry.out
        assert [forget("--session", name).code for name in ("", "..")] == [2, 2]
        assert left() == before
        for count, words in ((2, ("--memory", gym)), (1, ("--session", "a/b")), (0, ("--fact", "door"))):
            assert forget(*words).out.startswith("Erased:") and left()[0]["memories"] == count
        server.client.post("/v1/spaces/ada/imports", files={"file": ("pool.md", "The pool shuts at nine.")})
        server.post("ada", "chat", text="When does the pool shut?")
        (pool,) = server.client.get("/v1/spaces/ada/documents").json()["items"]
        assert "'When does the pool shut?'" in forget("--document", pool["id"], "--dry-run").out
        assert forget("--document", pool["id"]).code == 0 and left()[0]["memories"] == 0
        assert "no document with that id" in forget("--document", pool["id"], "--dry-run").err
        assert "no memory with that id" in forget("--memory", gym).err
        assert "2 whole turns" in forget("--all").out and left() == []
