"""Reads a fenced YAML block as checked values, and traces each fault to its line."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError

from mlpsim.errors import InputError
from mlpsim.walkthroughs.format import Scope, UnknownKey
from mlpsim.walkthroughs.prose import QuotedMistake

Place = tuple[str | int, ...]


def error_at(path: Path, line: int, message: object) -> InputError:
    return InputError(f"{path}, line {line}: {message}")


class YamlBlock:
    """Every value is read as text, so that `no`, `1e-5` and `10:5` mean what the setting takes them to."""

    def __init__(self, text: str, path: Path, first_line: int) -> None:
        self._path, self._first_line, self._text = path, first_line, text
        self._lines: dict[Place, int] = {(): first_line}
        self._seen: set[int] = set()
        try:
            root = yaml.compose(text, yaml.BaseLoader)
            self.content: Any = self._plain(root, ()) if root else {}
        except RecursionError:
            raise error_at(path, first_line, "This block is nested too deeply.") from None
        except InputError:
            raise
        except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two from a bad \u escape
            mark = getattr(error, "problem_mark", None)
            advice = "Indent with spaces. Text with a colon, or that starts with a sign, needs quotes or |."
            problem = getattr(error, "problem", "a stray character")
            line = first_line + (mark.line if mark else 0)
            raise error_at(path, line, f"This is not valid YAML ({problem}). {advice}") from None

    def part(self, *place: str) -> Any:
        content = self.content
        for key in place:
            content = content.get(key) if isinstance(content, dict) else None
        return content

    def read(self, kind: Any, content: Any, scope: Scope, *place: str) -> Any:
        try:
            return TypeAdapter(kind).validate_python(content, context=scope)
        except ValidationError as error:
            problem = error.errors()[0]
            cause, where = problem.get("ctx", {}).get("error"), (*place, *problem["loc"])
            if isinstance(cause, UnknownKey):
                where = (*where, cause.key)
            key = next((part for part in reversed(where) if isinstance(part, str)), "")
            plain = f"'{key}' is missing." if problem["type"] == "missing" else f"{key}: {problem['msg']}."
            raise self.error_at(where, cause or plain) from None

    def error_at(self, place: Place, message: object) -> InputError:
        while place not in self._lines:
            place = place[:-1]
        if isinstance(message, QuotedMistake):
            line = self._lines[place]
            rest = self._text.split("\n")[line - self._first_line :]
            return error_at(self._path, line + message.lines_into(rest), message)
        # A setting's message quotes its key, which leads to its own line in a setup of many.
        inner = [p for p in self._lines if p[: len(place)] == place and len(p) > len(place)]
        named = [p for p in inner if f"({p[-1]}) cannot" in str(message) or f"'{p[-1]}'." in str(message)]
        return error_at(self._path, self._lines[named[0] if named else place], message)

    def _plain(self, node: yaml.Node, place: Place) -> Any:
        self._lines.setdefault(place, self._first_line + node.start_mark.line)
        if id(node) in self._seen:
            raise self.error_at(place, "YAML aliases are not read. Name a setup in the first block instead.")
        self._seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*place, index)) for index, item in enumerate(node.value)]
        if not isinstance(node, yaml.MappingNode):
            return node.value.encode("utf-16", "surrogatepass").decode("utf-16")  # JSON's pairs of escapes
        content = {}
        for key, value in node.value:
            line = self._first_line + key.start_mark.line
            if not isinstance(key, yaml.ScalarNode):
                raise error_at(self._path, line, "Text that starts with {{ needs quotes around it.")
            if key.value in content:
                raise error_at(self._path, line, f"'{key.value}' is given twice.")
            self._lines[*place, key.value] = line
            content[key.value] = self._plain(value, (*place, key.value))
        return content
