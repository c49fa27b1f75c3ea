"""Fetches a pack of modules when one of them is first imported. The worker runs this before anything else."""

import gzip
import json
import marshal
import os
from collections.abc import Callable
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from sys import meta_path

FONTS = "/packs/probtree/probtree/fonts"


def install(modules_by_pack: str, fetch: Callable[[str], bytes | None]) -> None:
    packs = {module: name for name, modules in json.loads(modules_by_pack).items() for module in modules}

    @cache
    def unpacked(name: str) -> str:
        if not (pack := fetch(name)):
            raise ConnectionError(f"{name} could not be fetched")
        home = f"/packs/{name}"
        for folder, files in marshal.loads(gzip.decompress(pack)).items():
            os.makedirs(f"{home}/{folder}", exist_ok=True)
            for file, content in files.items():
                with open(f"{home}/{folder}/{file}", "wb", buffering=0) as stream:
                    stream.write(content)
        return home

    class Finder:
        """It stands last, and so is asked only for what is not there yet."""

        @staticmethod
        def find_spec(module: str, *_: object) -> ModuleSpec | None:
            if module not in packs:
                return None
            return PathFinder.find_spec(
                module, ["/".join([unpacked(packs[module]), *module.split(".")[:-1]])]
            )

    meta_path.append(Finder)
