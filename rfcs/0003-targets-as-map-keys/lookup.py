"""The choice that this RFC is about, as a seam of its own: how entries are kept by target."""

from bufir import Target, TargetMap
from bufir.extension import Seam

OPTIONS = Seam("choice")
OPTIONS.define("target", Target)
OPTIONS.define("map", TargetMap)


def target(*args, **options):
    return OPTIONS["target"](*args, **options)


def keyed_on_targets(pairs):
    return OPTIONS["map"](pairs)
