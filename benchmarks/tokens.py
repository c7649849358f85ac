"""What four LLM tokenizers count in each text file, over what a briefing's budget counts."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import tiktoken
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.harness import print_table
from runtime.retrieve.tokens import estimate_tokens

ENCODINGS = ("o200k_base", "cl100k_base")
MODELS = ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")


def encoder(name: str) -> Callable[[str], list[int]]:
    if name in ENCODINGS:
        return tiktoken.get_encoding(name).encode_ordinary
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    return lambda text: tokenizer.encode(text, add_special_tokens=False).ids


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    texts = {path.name: path.read_text(encoding="utf-8") for path in parser.parse_args().files}
    encoders = {name: encoder(name) for name in (*ENCODINGS, *MODELS)}
    rows = (
        [name, *(len(encode(text)) / estimate_tokens(text) for encode in encoders.values())]
        for name, text in texts.items()
    )
    print_table(["", *encoders], rows)


if __name__ == "__main__":
    main()
