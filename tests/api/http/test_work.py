import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

from api.http.work import WorkQueue
from tests.support import app_client, wait_until


def test_a_stuck_space_fills_the_queue_but_stalls_no_other_space(monkeypatch):
    release = threading.Event()
    with app_client(workers=2, max_queue=2) as client, ThreadPoolExecutor(3) as callers:
        queue, open_turn = client.services.queue, client.services.journal.open_turn

        def slow_in_one_space(request, utterance):
            if request.space == "huge":
                release.wait(60)
            return open_turn(request, utterance)

        def say(space):
            return client.post(f"/v1/spaces/{space}/chat", json={"text": "I keep bees."})

        monkeypatch.setattr(client.services.journal, "open_turn", slow_in_one_space)
        stuck = [callers.submit(say, "huge") for _ in range(3)]
        wait_until(lambda: (queue.running, queue.waiting) == (1, 2))
        refused, other, metrics = say("huge"), say("small"), client.get("/metrics").text
        release.set()

        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert other.status_code == 200
        assert "fieldwalk_queue_depth 2.0" in metrics
        assert [call.result().status_code for call in stuck] == [200] * 3
        assert len(client.get("/v1/spaces/huge/memories").json()["items"]) == 3


def test_a_caller_that_leaves_keeps_its_slot_only_while_its_job_runs():
    async def scenario():
        queue, release, ran = WorkQueue(workers=2, limit=5), threading.Event(), []
        running = asyncio.create_task(queue.run("s", lambda: release.wait(60)))
        waiting = asyncio.create_task(queue.run("s", lambda: ran.append("abandoned")))
        await asyncio.sleep(0)
        running.cancel()
        waiting.cancel()
        await asyncio.wait([running, waiting])
        assert (queue.running, queue.waiting) == (1, 0)
        release.set()
        await queue.run("s", lambda: ran.append("next"))
        assert (ran, queue.running) == (["next"], 0)

    asyncio.run(scenario())


def test_busy_spaces_leave_a_worker_for_a_newcomer_and_even_out():
    async def scenario():
        queue, started = WorkQueue(workers=8, limit=50), []
        gates = {(lane, number): threading.Event() for lane in "ab" for number in range(8)}

        def job(key):
            return lambda: (started.append(key[0]), gates[key].wait(60))

        jobs = {key: asyncio.create_task(queue.run(key[0], job(key))) for key in gates}
        await asyncio.sleep(0)
        try:
            assert await asyncio.wait_for(queue.run("quiet", lambda: "served"), 10) == "served"
            gates["a", 0].set()
            await jobs["a", 0]
            await asyncio.to_thread(wait_until, lambda: len(started) == 7)
            assert (started.count("a"), started.count("b")) == (4, 3)
        finally:
            for gate in gates.values():
                gate.set()
        await asyncio.gather(*jobs.values())
        assert (queue.running, queue.waiting) == (0, 0)

    asyncio.run(scenario())
