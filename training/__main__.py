"""Trains the reader, writes its adapter into the package, and fits its confidence."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from runtime.config import RuntimeConfig
from runtime.models import load_models
from runtime.models.adapter import ADAPTER
from runtime.models.checkpoint import Checkpoint
from runtime.models.reader import TrainedReader
from training import calibration, public, wording
from training.agreement import report_agreement
from training.corpus import Corpus
from training.episodes import episodes, is_held_out, labelled_turns
from training.examples import LabelledTurn
from training.fitting import fit_epoch
from training.near_misses import NearMisses
from training.network import Reader


def main() -> None:
    args = _arguments()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(args.seed)
    checkpoint = Checkpoint.find(RuntimeConfig().reader)
    tokenizer = Tokenizer.from_file(str(checkpoint.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    reader = Reader(checkpoint, fast=args.fast)
    if args.go_on:
        reader.load_adapter(load_file(ADAPTER))
    for epoch in range(args.epochs):
        rates = args.rate * (1 - epoch / args.epochs), args.rate * (1 - (epoch + 1) / args.epochs)
        state = args.work / f"epoch-{epoch + 1}.pt"
        fit_epoch(reader, _corpus(args, held_out=False), tokenizer, f"{args.seed}/{epoch + 1}", rates, state)
    if args.epochs:
        save_file(
            {name: each.half() for name, each in reader.adapter().items()},
            ADAPTER,
            {"base": checkpoint.digest},
        )
    report_agreement(reader, TrainedReader(checkpoint, 1), tokenizer, _corpus(args, held_out=True))
    wording.main()
    calibration.main()


def _corpus(args: Namespace, *, held_out: bool) -> Corpus:
    chosen = [each for each in episodes() if each.held_out == held_out]
    embedder = load_models(RuntimeConfig(reader="none", reranker="none")).embedder
    return Corpus(
        chosen,
        [LabelledTurn(text, (act,)) for act, text in labelled_turns() if is_held_out(text) == held_out],
        NearMisses(chosen, embedder, args.work / ("held-out.pickle" if held_out else "vectors.pickle")),
        list(public.squad(args.squad)) if args.squad else (),
        list(public.clinc(args.clinc)) if args.clinc else (),
    )


def _arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for its state; the same command goes on from there")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument(
        "--rate", type=float, default=8e-4, help="the learning rate at the start; it falls to 0"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--go-on", action="store_true", help="start from the adapter that is in the package")
    parser.add_argument(
        "--fast", action="store_true", help="for a CPU with bfloat16 and VNNI; needs a C++ compiler"
    )
    parser.add_argument("--squad", type=Path, help="a SQuAD 2.0 file")
    parser.add_argument("--clinc", type=Path, help="CLINC150's data_full.json")
    args = parser.parse_args()
    if not (args.epochs or args.go_on):
        parser.error("--epochs 0 only fits and checks, and needs --go-on")
    return args


if __name__ == "__main__":
    main()
