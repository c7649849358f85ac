from runtime.store.setups import digest_of


def test_the_engine_digest_covers_weights_and_no_cache(tmp_path):
    def after_writing(name):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
        return digest_of(tmp_path)

    digests = [after_writing(name) for name in ("a.py", "b/wording.json", "b/adapter.safetensors")]
    assert len(set(digests)) == 3
    assert {after_writing(name) for name in ("__pycache__/a.pyc", ".DS_Store", "a.py~")} == {digests[-1]}
