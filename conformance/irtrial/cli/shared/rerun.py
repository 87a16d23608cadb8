"""The shell command that reproduces a failure."""

import argparse
import os
import shlex


def rerun_command(args: argparse.Namespace, path: str | None, *more: tuple[str, object]) -> str:
    """`irtrial run` on `path`, or on the built-in suite, with `more` options and then the judging options of `args`."""
    words = ["irtrial", "run"]
    if path:
        words.append(f"./{path}" if path.startswith("-") else path)
    settings = [
        *more,
        *(("--encoding", name) for name in args.encodings or ()),
        *(("--target", text) for text in args.targets or ()),
        ("--rfc", args.rfc),
        ("--alternative", args.alternative),
        *(("--extension", path) for path in args.extensions),
        *(("--load-pass", reference) for reference in args.own_passes),
        ("--impl", args.impl if args.impl != "bufir" else None),
        ("--timeout", args.timeout),
        ("--max-steps", args.max_steps),
    ]
    for flag, value in settings:
        if value is not None:
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    words += ["--verify-each"] * args.verify_each + ["--no-cache"] * args.no_cache
    return shell_command(words)


def shell_command(words: list[str]) -> str:
    compiler = os.environ.get("CC")
    return (f"CC={shlex.quote(compiler)} " if compiler else "") + shlex.join(words)
