"""A hash of an object's code and data that is the same in every process.

A plain pickle will not do: it gives functions and classes only by name, sets in an order that changes from
run to run, and tensors with their addresses.
"""

import functools
import hashlib
import pickle
import sys
import types
from pathlib import PurePath
from typing import Any


def _is_installed(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return (package in sys.stdlib_module_names and package != "__main__"
            or not {"site-packages", "dist-packages"}.isdisjoint(PurePath(file).parts))


def _members_of(kind: type) -> dict[str, object]:
    # A library's classes hold caches and registries, so only their code counts.
    if _is_installed(kind):
        return {name: member.__code__ for name, member in vars(kind).items()
                if isinstance(member, types.FunctionType)}
    return {name: member for name, member in vars(kind).items()
            if name != "_abc_impl" and (callable(member) or not name.startswith("__"))}


def _parts_of_code(thing: object) -> object:
    """None for plain data. Lines and files are left out, so moving a function changes nothing."""
    if isinstance(thing, types.FunctionType):
        return (thing.__qualname__, thing.__code__, thing.__defaults__, thing.__kwdefaults__,
                [cell.cell_contents for cell in thing.__closure__ or ()], vars(thing))
    if isinstance(thing, types.CodeType):
        return (thing.co_code, thing.co_consts, thing.co_names, thing.co_varnames,
                getattr(thing, "co_exceptiontable", b""))
    if isinstance(thing, type) and thing.__module__ != "builtins":
        return thing.__qualname__, thing.__bases__, _members_of(thing)
    if isinstance(thing, (types.MethodType, staticmethod, classmethod)):
        return thing.__func__, getattr(thing, "__self__", None)
    if isinstance(thing, property):
        return thing.fget, thing.fset
    if isinstance(thing, functools.cached_property):
        return thing.func
    if isinstance(thing, functools._lru_cache_wrapper):
        return thing.__wrapped__
    return thing.__name__ if isinstance(thing, types.ModuleType) else None


class _Hasher(pickle.Pickler):
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        super().__init__(types.SimpleNamespace(write=self.digest.update), protocol=4)

    def persistent_id(self, thing: Any) -> object:
        # As bytes, since a pickle would tell whether two equal strings are one object.
        if type(thing) is str:
            return thing.encode()
        if type(thing) in (set, frozenset):
            return sorted(digest_of(item) for item in thing)
        torch = sys.modules.get("torch")
        if torch is not None and isinstance(thing, torch.Tensor):
            flat = thing.detach().cpu().flatten().clone(memory_format=torch.contiguous_format)
            values = hashlib.sha256(flat.view(torch.uint8).numpy()).digest()
            return str(thing.dtype), list(thing.shape), values
        return None

    def reducer_override(self, thing: Any) -> Any:
        parts = _parts_of_code(thing)
        # The parts pose as a state, since that may refer back to its object. Nothing ever loads this pickle.
        return NotImplemented if parts is None else (list, (), parts)


def digest_of(thing: object) -> str:
    """Raises whatever pickling a part of it raises."""
    hasher = _Hasher()
    hasher.dump(thing)
    return hasher.digest.hexdigest()
