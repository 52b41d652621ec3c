"""`seamline extension`."""

import argparse

from seamline.desktop import store_zips
from seamline.settings import bundled


def run(args: argparse.Namespace) -> None:
    print(*(store_zips.build(args.zip) if args.zip else [bundled("extension")]), sep="\n")
