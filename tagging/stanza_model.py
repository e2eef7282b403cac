"""Locating, downloading and loading stanza's models."""

import json
from functools import cached_property
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryDirectory
from typing import Any
lazy from importlib.metadata import version

from satzbau.core import InputError
from satzbau.core.corpora import get_language_name
from satzbau.core.tagging.fingerprint import hash_files, hash_values

_MODEL_HINT = "Pass a directory from stanza.download, or a .pt tagger trained with --no_pretrain."


class StanzaModel:
    """stanza's models for one language.

    Args:
        language: An ISO 639-3 code.
        path: A model directory, a `.pt` file of a tagger, or None for the published models.
    """

    def __init__(self, language: str, path: Path | None) -> None:
        self.language, self.path = language, path
        self.notes: list[str] = []

    def compute_identity(self) -> str:
        """Return the library's version and a hash of the weights, which change within a version."""
        return compute_model_identity(self.path, self._code)

    def has_processor(self, name: str) -> bool:
        """Return whether the processor `name`, such as `depparse`, is available."""
        return self.path is None or any(self.path.glob(f"{self._code}/{name}/*.pt"))

    def load_pipeline(self, *, with_parser: bool, with_tokeniser: bool) -> Any:
        """Load a pipeline. Published models are downloaded if they are missing or damaged."""
        options: dict[str, Any] = {"processors": "tokenize,pos"}
        options["tokenize_no_ssplit" if with_tokeniser else "tokenize_pretokenized"] = True
        if with_parser:
            options["processors"] += ",lemma,depparse"
            options["lemma_use_identity"] = not self.has_processor("lemma")
        return self._load_local(self.path, options) if self.path else self._load_published(options)

    @cached_property
    def _code(self) -> str:
        """stanza's code of the language."""
        constant = _import_stanza().models.common.constant
        name = get_language_name(self.language)
        for spelling in (self.language, name, name.replace(" ", "_")):
            try:
                code = str(constant.lang_to_langcode(spelling))
            except ValueError:
                continue
            return {"zh": "zh-hans", "no": "nb"}.get(code, code)
        remedy = "Give a CoNLL-U file, or CHAT with a %mor tier."
        raise InputError(f"stanza has no model for {name}", remedy, code="unsupported-language")

    def _create_pipeline(self, **options: Any) -> Any:
        try:
            # Without download_method=None every start would fetch stanza's index again.
            return _import_stanza().Pipeline(
                self._code,
                download_method=None,
                device=choose_device(),
                logging_level="ERROR",
                **options,
            )
        except UnpicklingError as error:
            if "zipfile format" not in str(error):
                raise
            cause = "the installed PyTorch cannot read the file format of stanza's models"
            raise _make_dependency_error(cause) from None

    def _load_published(self, options: dict[str, Any]) -> Any:
        directory = _get_default_directory()
        try:
            return self._create_pipeline(dir=str(directory), **options)
        except Exception as error:  # a missing or damaged file raises many exception types
            damaged = self._find_damaged_files(directory)
            if isinstance(error, InputError) and not damaged:
                raise
        processors = options["processors"]
        try:
            # This replaces each file whose checksum is not the published one.
            _import_stanza().download(
                self._code, model_dir=str(directory), processors=processors, logging_level="ERROR"
            )
            pipeline = self._create_pipeline(dir=str(directory), **options)
        except Exception as error:
            if isinstance(error, InputError) and not self._find_damaged_files(directory):
                raise
            name = get_language_name(self.language)
            cause = f"stanza's {name} model could not be downloaded ({type(error).__name__})"
            command = f"import stanza; stanza.download('{self._code}', processors='{processors}')"
            raise InputError(
                f"this file is damaged, and {cause}" if damaged else cause,
                f'When online, run: python -c "{command}"',
                code="download-failed",
                path=damaged[0] if damaged else None,
            ) from None
        self.notes += (f"{path} was damaged, and has been downloaded again." for path in damaged)
        return pipeline

    def _load_local(self, path: Path, options: dict[str, Any]) -> Any:
        name = get_language_name(self.language)
        if not (path.is_file() or self.has_processor("pos")):
            cause = f"no stanza model for {name} found"
            raise InputError(cause, _MODEL_HINT, code="file-not-found", path=path)
        try:
            if path.is_dir():
                return self._create_pipeline(dir=str(path), **options)
            with TemporaryDirectory() as directory:
                index = json.dumps({self._code: {"lang_name": name}})
                Path(directory, "resources.json").write_text(index, encoding="utf-8")
                weights = str(path.resolve())
                return self._create_pipeline(dir=directory, pos_model_path=weights, **options)
        except Exception as error:
            damaged = self._find_damaged_files(path)
            if isinstance(error, InputError) and not damaged:
                raise
            cause = f"stanza cannot load this as a model for {name} ({type(error).__name__})"
            location = damaged[0] if damaged else path
            raise InputError(cause, _MODEL_HINT, code="invalid-model", path=location) from None

    def _find_damaged_files(self, directory: Path) -> list[Path]:
        """List the weights in `directory` whose checksum is not the one in its index."""
        try:
            index = json.loads((directory / "resources.json").read_bytes())[self._code]
        except OSError, ValueError, KeyError:
            return []
        is_intact = _import_stanza().resources.common.file_exists
        damaged = []
        for path in sorted(directory.glob(f"{self._code}/*/*.pt")):
            checksum = index.get(path.parent.name, {}).get(path.stem, {}).get("md5")
            if checksum and not is_intact(path, checksum):
                damaged.append(path)
        return damaged


def compute_model_identity(path: str | Path | None, code: str = "*") -> str:
    """Identify stanza and its weights at `path`, for the language `code` or for all languages."""
    directory = Path(path or _get_default_directory())
    _import_stanza()
    if directory.is_file():
        return f"stanza-{version('stanza')}-{hash_files([directory])}"
    # The weights take gigabytes, so their sizes and modification times stand for their contents.
    statuses = ((file, file.stat()) for file in sorted(directory.glob(f"{code}/*/*.pt")))
    files = [(file, status.st_size, status.st_mtime_ns) for file, status in statuses]
    return f"stanza-{version('stanza')}-{hash_values(files)}"


def choose_device() -> str:
    """Return PyTorch's name of the best device: an NVIDIA GPU, an Apple GPU or the CPU."""
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _get_default_directory() -> Path:
    return Path(_import_stanza().resources.common.DEFAULT_MODEL_DIR)


def _import_stanza() -> Any:
    try:
        import stanza
    except ImportError:
        raise _make_dependency_error("stanza is not installed") from None
    return stanza


def _make_dependency_error(cause: str) -> InputError:
    remedy = 'To get stanza and a compatible PyTorch, run in the clone: pip install ".[stanza]"'
    return InputError(cause, remedy, code="missing-dependency")
