from vault.log.mentions import used_by
from vault.log.traces import redacted

KEPT, GONE = {"memory_id": "a", "quote": "tea"}, {"memory_id": "b", "quote": "Zyxqor"}


def test_a_dict_that_names_a_memory_goes_with_it_and_so_does_text_beside_it():
    trace = {"briefing": {"items": [KEPT, GONE], "text": "tea, Zyxqor", "tokens": 2}}
    assert redacted(trace, {"b"}, set()) == {"briefing": {"items": [KEPT], "tokens": 2}}
    assert redacted(trace, {"c"}, set()) == trace


def test_a_step_goes_with_the_memory_that_it_followed():
    steps = [
        {"why": "asked", "from_memory": None, "hits": [KEPT, GONE]},
        {"why": "Zyxqor", "from_memory": "b"},
    ]
    assert redacted({"steps": steps}, {"b"}, set())["steps"] == [steps[0] | {"hits": [KEPT]}]


def reading(question, answer, *ids, working=None):
    spans = [{"memory_id": each, "text": "..."} for each in ids]
    return {"question": question, "operation": "sum", "answer": answer, "working": working, "spans": spans}


def test_an_unknown_key_goes_with_any_memory():
    assert redacted({"novel": [1], "dialogue": {"turn": 1}}, {"b"}, set()).keys() == {"dialogue"}


def test_the_reading_of_a_question_goes_whole_with_a_span_or_a_word_that_the_question_took_up():
    total, drink = reading("What did I pay?", "7", "a", "b"), reading("What does Zyxqor drink?", "tea", "a")
    trace = {"reading": [total, drink]}
    assert redacted(trace, {"b"}, set()) == {"reading": [drink]}
    assert redacted(trace, set(), {"zyxqor"}) == {"reading": [total]}
    assert redacted(trace, {"c"}, {"sum", "tea"}) == trace


def test_a_reply_uses_an_uncited_span_only_if_it_gives_an_answer_worked_out_from_it():
    def used(surface, *details, **working):
        result = {"surface": surface, "citations": [{"memory_id": "a", "space": "s", "quote": "2 teas"}]}
        return {each for _, each in used_by(result, {"reading": [reading("?", *details, **working)]}, False)}

    assert used("7", "7", "a", "b") == used("2", "2", "a", "b", working="1 + 1") == {"a", "b"}
    assert used("teas", "teas", "a", "b") == used("“2 teas”", "7", "a", "b") == used("", None, "b") == {"a"}


def test_a_carried_word_takes_the_keys_that_hold_it_outside_other_memories():
    trace = {"fields": {"terms": {"zyxqor": 0.2}}, "novel": ["On Zyxqor"], "briefing": [GONE], "other": "tea"}
    assert redacted(trace, set(), {"zyxqor"}).keys() == {"briefing", "other"}
