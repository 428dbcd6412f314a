"""Prints the libabigail description NEW without the growth that its structs are allowed since OLD.

A struct that begins with its size may gain members beyond its old end. abidiff's own rule for that
would hide every other change to the same struct.

Usage: trim_growth.py OLD NEW
"""

import sys
from xml.etree import ElementTree


def sized_structs(root):
    for struct in root.iter("class-decl"):
        first = struct.find("data-member/var-decl")
        if first is not None and first.get("name") == "size":
            yield struct


def main():
    old, new = (ElementTree.parse(path).getroot() for path in sys.argv[1:])
    old_bits = {each.get("name"): int(each.get("size-in-bits")) for each in sized_structs(old)}
    for struct in sized_structs(new):
        bits = old_bits.get(struct.get("name"))
        if bits is None or int(struct.get("size-in-bits")) <= bits:
            continue
        struct.set("size-in-bits", str(bits))
        for member in struct.findall("data-member"):
            if int(member.get("layout-offset-in-bits")) >= bits:
                struct.remove(member)
    # libabigail recognises its files by their first characters, single quotes included.
    print(ElementTree.tostring(new, encoding="unicode").replace('"', "'"))


main()
