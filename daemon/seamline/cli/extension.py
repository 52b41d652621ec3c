"""`seamline extension`."""

import argparse

from seamline.desktop import installation, store_zips


def run(args: argparse.Namespace) -> None:
    paths = store_zips.build(args.zip) if args.zip else [installation.extension_folder()]
    print(*paths, sep="\n")
