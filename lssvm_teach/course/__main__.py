"""`python -m lssvm_teach.course` is the `lssvm-teach` command."""

import sys

from lssvm_teach.course.command.cli import main

sys.exit(main())
