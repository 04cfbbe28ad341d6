#!/usr/bin/env python3
"""Writes docs/reference/ from the public headers: every public declaration with its /// comment, and no bodies.

Usage: scripts/reference.py [--check]     With --check it writes nothing, and fails if a page is out of date.

It relies on the headers being formatted by clang-format, and is no parser of C++ in general.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include/covkit"
PAGES = ROOT / "docs/reference"

TOKEN = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\w+|\s+|.""", re.DOTALL)
COMMENT = re.compile(r"//[^\n]*")
ACCESS = re.compile(r"^ *(public|protected|private):\n", re.MULTILINE)


class Header:
    """Walks through the tokens of one header, and keeps the public declarations."""

    def __init__(self, text: str) -> None:
        code = re.sub(r"^#(?:.*\\\n)*.*\n", "", text, flags=re.MULTILINE)
        self.tokens = iter(TOKEN.findall(code))

    def rest_of_braces(self) -> str:
        text, depth = "", 1
        while depth:
            token = next(self.tokens)
            depth += (token == "{") - (token == "}")
            text += token
        return text

    def scope(self, visible: bool = True) -> str:
        """The declarations up to the closing brace of a namespace or class, or to the end of the file."""
        kept, statement, depth = "", "", 0
        for token in self.tokens:
            depth += (token == "(") - (token == ")")
            if token.startswith("//") and not token.startswith("///"):
                statement = statement.rstrip(" ")
            elif token.startswith("///<") and not statement.strip():
                kept += "  " + token if visible else ""
            elif depth or token not in ("{", "}", ";"):
                statement += token
            elif token == "}":
                break
            elif token == "{" and continues_after_braces(statement):
                statement += token + self.rest_of_braces()
            else:
                for label in ACCESS.findall(statement):
                    visible = label == "public"
                declaration = self.complete(ACCESS.sub("", statement), token)
                kept += declaration if visible else ""
                statement = ""
        return kept

    def complete(self, statement: str, end: str) -> str:
        code = COMMENT.sub("", statement).strip()
        if end == ";":
            is_hidden = not code or re.match(r"(friend )?(class|struct) [\w:]+$|static_assert|friend.* detail::", code)
            return "" if is_hidden else statement + ";"
        if code.startswith("namespace"):
            inside = self.scope()
            return f"{statement}{{{inside}\n\n}}" if inside.strip() and "detail" not in code else ""
        if kind := re.search(r"^ *(class|struct) [^(]*\Z", code, re.MULTILINE):
            indent = re.findall(r"^ *", statement.rstrip(), re.MULTILINE)[-1]
            members = self.scope(kind[1] == "struct")
            label = f"\n{indent} public:" if kind[1] == "class" else ""
            return "" if "detail::" in kind[0].split(" : ")[0] else f"{statement}{{{label}{members}\n{indent}}};"
        self.rest_of_braces()
        return re.sub(r"(\)(?: noexcept)?)\s+: [\w:]+[({].*", r"\1", statement, flags=re.DOTALL).rstrip() + ";"


def continues_after_braces(statement: str) -> bool:
    """Whether a brace opens an initialiser, an enum or a concept, as opposed to a body."""
    code = ACCESS.sub("", COMMENT.sub("", statement))
    return bool(re.search(r"[\w>]\Z|= *\Z|^ *(enum|concept) |requires requires[^{]*\Z", code, re.MULTILINE))


def macros(text: str) -> str:
    documented = re.findall(r"((?:^///.*\n)+)(#define \w+(?:\([^)]*\))?)", text, re.MULTILINE)
    return "".join(f"\n\n{comment}{start}" for comment, start in documented)


def without_linkage(code: str) -> str:
    """Also shifts the parameters that were aligned below a line which got shorter."""
    lines, shift = [], 0
    for line in code.split("\n"):
        plain = re.sub(r"COVKIT_API |\binline |\[\[(gnu|clang)::\w+\]\] ", "", line)
        is_aligned = line.startswith(" " * (shift + 8))
        lines.append(plain[shift:] if is_aligned else plain)
        shift = shift if is_aligned else len(line) - len(plain)
    return "\n".join(lines)


def section(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    code = Header(text).scope() + macros(text)
    code = without_linkage(code)
    code = re.sub(r"\n{3,}", "\n\n", code).strip()
    if not code:
        return ""
    opening = re.match(r"(?://.*\n)*", text)
    about = re.sub(r"^// ?", "", opening[0] if opening else "", flags=re.MULTILINE)
    about = re.sub(r"^  ", "    ", about, flags=re.MULTILINE)
    return f"\n## `<covkit/{path.relative_to(HEADERS).as_posix()}>`\n\n{about}\n```cpp\n{code}\n```\n"


def pages() -> dict[str, str]:
    found: dict[str, str] = {}
    for path in sorted(HEADERS.rglob("*.hpp"), key=Path.as_posix):
        parts = path.relative_to(HEADERS).parts
        if "detail" in parts or parts[0] == "codec" or not (text := section(path)):
            continue
        layer = parts[0].removesuffix(".hpp")
        title = f"# Reference: {layer}\n\n`scripts/reference.py` makes this page from the headers.\n"
        found[f"{layer}.md"] = found.get(f"{layer}.md", title) + text
    return found


def main() -> int:
    wanted = pages()
    present = {path.name: path.read_text(encoding="utf-8") for path in PAGES.glob("*.md")}
    stale = sorted(name for name in wanted.keys() | present.keys() if wanted.get(name) != present.get(name))
    if sys.argv[1:] == ["--check"]:
        for name in stale:
            print(f"docs/reference/{name} is out of date; run scripts/reference.py")
        return 1 if stale else 0
    PAGES.mkdir(exist_ok=True)
    for name in stale:
        if name in wanted:
            (PAGES / name).write_text(wanted[name], encoding="utf-8")
        else:
            (PAGES / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main())
