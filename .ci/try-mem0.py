"""Fill the real mem0, move its memories to the server at FIELDWALK_URL, and check what arrived.

`try-wheel` runs it in an environment of its own, because mem0's dependencies conflict with constraints.txt.
"""

import os
from datetime import datetime
from tempfile import TemporaryDirectory

from fieldwalk import Client
from fieldwalk.mem0 import import_memories


class Lengths:
    """An embedder. Nothing is searched for, so any vector will do."""

    def embed(self, text, action):
        return [1.0, len(text)]


with TemporaryDirectory() as folder, Client(os.environ["FIELDWALK_URL"]) as memory:
    os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)  # read on import
    from mem0 import Memory

    unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "unused://"}}
    vectors = {"provider": "qdrant", "config": {"path": f"{folder}/qdrant", "embedding_model_dims": 2}}
    old = Memory.from_config({"llm": unused, "embedder": unused, "vector_store": vectors})
    old.embedding_model = Lengths()
    [home] = old.add("Lives in Lisbon", user_id="ada", metadata={"topic": "home"}, infer=False)["results"]
    old.add("Has a dog called Biscuit", user_id="ada", agent_id="vet", run_id="visit-1", infer=False)
    old.add("Lives in Leeds", user_id="bo", infer=False)
    old.update(home["id"], "Lives in Oslo")

    for user in ("ada", "bo"):
        dump = old.get_all(filters={"user_id": user}, top_k=1000)
        assert import_memories(memory, dump) == import_memories(memory, dump)
        moved = {each.ref: (each.text, each.at) for each in memory.list(space=user)}
        assert moved == {
            r["id"]: (r["memory"], datetime.fromisoformat(r["updated_at"])) for r in dump["results"]
        }

    [[hit]] = memory.recall(["Where does Ada live?"], space="ada", filter={"metadata": {"topic": "home"}})
    [dog] = memory.list(space="ada", filter={"metadata": {"agent_id": "vet"}, "session": "visit-1"})
    assert (hit.text, dog.text) == ("Lives in Oslo", "Has a dog called Biscuit")
    print("mem0's memories arrived")
    old.vector_store.client.close()
