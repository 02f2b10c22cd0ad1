#!/usr/bin/env python
from formcenter.cli import main

if __name__ == "__main__":
    main()
