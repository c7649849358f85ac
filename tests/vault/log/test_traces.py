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


def test_a_reading_goes_whole_and_an_unknown_key_with_any_memory():
    trace = {"reading": {"total": 3, "spans": [KEPT, GONE]}, "novel": [1], "dialogue": {"turn": 1}}
    assert redacted(trace, {"b"}, set()).keys() == {"dialogue"}
    assert redacted(trace, {"c"}, set()).keys() == {"dialogue", "reading"}


def test_a_carried_word_takes_the_keys_that_hold_it_outside_other_memories():
    trace = {"fields": {"terms": {"zyxqor": 0.2}}, "novel": ["On Zyxqor"], "briefing": [GONE], "other": "tea"}
    assert redacted(trace, set(), {"zyxqor"}).keys() == {"briefing", "other"}
