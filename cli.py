"""Start satzbau's command line from a checkout."""

from satzbau.cli.entry_point import main

if __name__ == "__main__":
    main()
