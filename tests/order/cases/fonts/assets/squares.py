# Writes squares.ttf, in which each capital letter is a square of one em.
from pathlib import Path
from struct import pack

names = [(number, text.encode("utf-16-be")) for number, text in [(1, "Squares"), (2, "Regular"), (4, "Squares"), (6, "Squares")]]
square = pack(">5h2H4B8h", 1, 0, -200, 1000, 800, 3, 0, 1, 1, 1, 1, 0, 0, 1000, 0, -200, 1000, 0, -1000) + b"\0\0"
tables = {
    "OS/2": pack(">Hh3H11h10x16x4s3H3h2H", 0, 1000, 400, 5, 0, *[0] * 11, b"none", 64, 65, 90, 800, -200, 0, 800, 200),
    "cmap": pack(">4HI", 0, 1, 3, 1, 12) + pack(">12H2h2H", 4, 32, 0, 4, 4, 1, 0, 90, 0xFFFF, 0, 65, 0xFFFF, -64, 1, 0, 0),
    "glyf": square * 26,
    "head": pack(">4I2H16x4h2H3h", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 3, 1000, 0, -200, 1000, 800, 0, 8, 2, 0, 0),
    "hhea": pack(">I3hH6h10xH", 1 << 16, 800, -200, 0, 1000, 0, 0, 1000, 1, 0, 0, 27),
    "hmtx": pack(">Hh", 1000, 0) * 27,
    "loca": pack(">28H", 0, *[glyph * len(square) // 2 for glyph in range(27)]),
    "maxp": pack(">I14H", 1 << 16, 27, 4, 1, 0, 0, 2, *[0] * 8),
    "name": pack(">3H", 0, len(names), 6 + 12 * len(names))
    + b"".join(pack(">6H", 3, 1, 0x409, number, len(text), 14 * index) for index, (number, text) in enumerate(names))
    + b"".join(text for _, text in names),
    "post": pack(">I28x", 3 << 16),
}
directory, body = pack(">I4H", 1 << 16, len(tables), 128, 3, 32), b""
for tag, table in tables.items():
    directory += pack(">4s3I", tag.encode(), 0, 12 + 16 * len(tables) + len(body), len(table))
    body += table + b"\0" * (-len(table) % 4)
Path(__file__).with_name("squares.ttf").write_bytes(directory + body)
