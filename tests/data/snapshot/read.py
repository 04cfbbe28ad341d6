#!/usr/bin/env python3
"""Prints a snapshot. It follows docs/snapshot.md and shares no code with covkit. Checksums come from xxhsum."""
import subprocess
import sys

data = open(sys.argv[1], "rb").read()
# The columns of each table: n is a number, and t a text.
TABLES = {"line": "n", "function": "nnnnt", "branch": "nnnnnnnnnnt", "condition": "nnnnnnnnt", "region": "nnnnn",
          "checksum": "nt"}


def xxh64(content):
    return int(subprocess.check_output(["xxhsum", "-H1"], input=content)[:16], 16)


class Section:
    def __init__(self, content):
        self.content, self.at = content, 0

    def take(self, size):
        self.at += size
        return self.content[self.at - size:self.at]

    def number(self, size):
        return int.from_bytes(self.take(size), "little")

    def text(self):
        return self.take(self.number(4))

    def reference(self):
        kind, _flags, size, offset, checksum = (self.number(size) for size in (2, 2, 4, 8, 8))
        assert xxh64(data[offset:offset + size]) == checksum
        return kind, Section(data[offset:offset + size])

    def column(self, rows):
        bits = self.number(1)
        if bits > 8:
            self.take(-self.at % (bits // 8))
        packed = self.number((rows * bits + 7) // 8)
        return [(packed >> (row * bits)) % (1 << bits) for row in range(rows)]

    def numbers(self):
        return self.column(self.number(4))


def show(label, *fields):
    print(label, *(f'"{field.decode()}"' if isinstance(field, bytes) else field for field in fields))


header = Section(data)
assert header.take(8) == b"\x89covkit\n" and header.number(4) == 1
section_count, file_size, record_count = header.number(4), header.number(8), header.number(8)
sections = dict(header.reference() for _ in range(section_count))
assert xxh64(data[:header.at]) == header.number(8) and file_size == len(data)
for _ in range(sections[4].number(4) if 4 in sections else 0):
    print("doubt", sections[4].text().decode())

sets = [[]]
if tests := sections.get(5):
    names = [tests.text() for _ in range(tests.number(4))]
    incomplete, sizes, gaps = tests.numbers(), tests.numbers(), tests.numbers()
    runs = zip(gaps, tests.column(len(gaps)))
    for number, test in enumerate(names):
        show("test", test, int(number in incomplete))
    for run_count in sizes:
        sets.append([])
        end = 0
        for _ in range(run_count):
            gap, length = next(runs)
            end += gap + length
            sets[-1] += names[end - length:end]

for _ in range(record_count):
    head = header.reference()[1]
    part_count, dialect, executed_only = head.number(2), head.number(1), head.number(1)
    show("file", head.text(), head.text(), head.text(), dialect, executed_only)
    parts = dict(head.reference() for _ in range(part_count))
    keys, counts = parts[2], parts[3]
    text, tables = keys.text(), {}
    for name, fields in TABLES.items():
        if not (rows := keys.number(4)):
            continue
        tables[name] = []
        for field in fields:
            column = keys.column(rows)
            if field == "t":
                column = [text[start:start + size] for start, size in zip(column, keys.column(rows))]
            tables[name].append(column)
        if name != "checksum":
            tables[name].append(counts.column(rows))
    if "branch" in tables:
        tables["branch"].append(counts.column(len(tables["branch"][0])))
    for name, columns in tables.items():
        for row in zip(*columns):
            show(name, *row)
    for name, columns in tables.items():
        if 6 in parts and name != "checksum":
            for mark in parts[6].column(len(columns[0])):
                show(f"{name} ran", mark % 2, *sets[mark // 2])
