#!/usr/bin/env python3
"""Writes the header with the HTML report's script and styles, from the files in web/.

Usage: scripts/web_assets.py                Writes the header.
       scripts/web_assets.py --check        Writes nothing, and fails if the header is out of date.
       scripts/web_assets.py --into FOLDER  Puts them into a report's index_files, to try them without a build.
"""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = ROOT / "include/covkit/report/detail/html_assets.hpp"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
LONGEST_LITERAL = 16_000  # MSVC takes no longer one.


def script_parts(name: str, done: set[str]) -> list[str]:
    """A module as plain script, after those that it imports."""
    if name in done:
        return []
    done.add(name)
    text = (ROOT / "web/script" / name).read_text(encoding="utf-8")
    before = [part for other in IMPORT.findall(text) for part in script_parts(other, done)]
    plain = re.sub(r"^export ", "", IMPORT.sub("", text), flags=re.MULTILINE)
    # Compilers differ on other characters in a literal.
    return [*before, re.sub(r"[^\0-\x7f]", lambda match: f"\\u{{{ord(match[0]):x}}}", plain) + "\n"]


def array(name: str, parts: list[str]) -> str:
    for part in parts:
        if len(part) > LONGEST_LITERAL or ')web"' in part or not part.isascii():
            sys.exit(f"this file cannot be one literal of C++: {part.splitlines()[0]}")
    literals = "".join(f'    R"web({part})web",\n' for part in parts)
    return f"inline constexpr std::string_view {name}[] = {{\n{literals}}};\n"


def header(script: list[str], style: list[str]) -> str:
    return (
        "// The script and the style sheet of an HTML report, in parts.\n//\n"
        "// scripts/web_assets.py makes this file. Edit the files in web/ instead.\n"
        "#pragma once\n\n#include <string_view>\n\nnamespace covkit::detail::reports {\n\n// clang-format off\n"
        f"{array('html_script', script)}\n{array('html_style', style)}"
        "// clang-format on\n\n}  // namespace covkit::detail::reports\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--into", type=Path)
    options = parser.parse_args()
    script = ['"use strict";\n\n', *script_parts("main.js", set())]
    style = [path.read_text(encoding="utf-8") + "\n" for path in sorted((ROOT / "web/style").glob("*.css"))]
    if options.into:
        (options.into / "covkit.js").write_text("".join(script))
        (options.into / "covkit.css").write_text("".join(style))
    elif not options.check:
        HEADER.write_text(header(script, style))
    elif HEADER.read_text() != header(script, style):
        sys.exit(f"{HEADER.relative_to(ROOT)} is out of date; run scripts/web_assets.py")


if __name__ == "__main__":
    main()
